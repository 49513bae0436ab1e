import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;

/** A web application with the fault that the property `fault` names, if any. */
public class Shop extends HttpServlet {
    static final String FAULT = System.getProperty("fault", "none");
    static final byte[] CATALOGUE = new byte[300_000];
    static final ThreadLocal<Shop> CURRENT = new ThreadLocal<>();

    @Override public void init() throws ServletException {
        if (!FAULT.equals("thread")) return;
        Thread poller = new Thread(() -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                return;
            }
        }, "price poller");
        poller.setDaemon(true);
        poller.start();
    }

    @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        HttpSession session = request.getSession();
        session.setAttribute("basket", new byte[1000]);
        if (FAULT.equals("local")) CURRENT.set(this);
        response.getWriter().println("Item " + request.getParameter("item"));
        if (!FAULT.equals("sessions")) session.invalidate();
    }
}
