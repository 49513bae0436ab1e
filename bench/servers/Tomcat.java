// jars: tomcat10-catalina tomcat10-coyote tomcat10-util tomcat10-util-scan tomcat10-juli tomcat10-api tomcat10-jni
// jars: tomcat10-servlet-api tomcat10-annotations-api tomcat10-jaspic-api
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.catalina.Context;

/** Four clients in this process ask an embedded Tomcat for 4,000 pages. The server stays up from one call to the next. */
public class Tomcat {
    static class Orders extends HttpServlet {
        @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            StringBuilder page = new StringBuilder("<h1>").append(request.getCookies()[0].getValue()).append("</h1>");
            for (int row = 0; row < Integer.parseInt(request.getParameter("rows")); row++) {
                page.append("<p>").append(request.getPathInfo()).append(' ').append(row).append("</p>");
            }
            response.setContentType("text/html;charset=UTF-8");
            response.getWriter().print(page.append("\n"));
        }
    }

    static final int PORT = start();

    static int start() {
        try {
            Path folder = Files.createTempDirectory("tomcat");
            var server = new org.apache.catalina.startup.Tomcat();
            server.setBaseDir(folder.toString());
            server.setPort(0);
            server.getConnector().setProperty("address", "127.0.0.1");
            server.getConnector().setProperty("maxKeepAliveRequests", "-1");
            Context context = server.addContext("", null);
            org.apache.catalina.startup.Tomcat.addServlet(context, "orders", new Orders()).addMapping("/orders/*");
            server.start();
            try (var paths = Files.walk(folder)) {
                paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
            }
            return server.getConnector().getLocalPort();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static long ask(int client) {
        long length = 0;
        try (Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), PORT)) {
            var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
            for (int i = 0; i < 1000; i++) {
                socket.getOutputStream().write(("GET /orders/" + i + "?rows=" + i % 40 + " HTTP/1.1\r\nHost: shop\r\n"
                    + "Accept: text/html\r\nCookie: user=client" + client + "\r\n\r\n").getBytes(StandardCharsets.UTF_8));
                if (!in.readLine().startsWith("HTTP/1.1 200")) throw new IOException("refused");
                while (!in.readLine().isEmpty()) continue;
                length += in.readLine().length();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return length;
    }

    public static void main(String[] args) {
        var clients = IntStream.range(0, 4)
            .mapToObj(client -> CompletableFuture.supplyAsync(() -> ask(client), task -> new Thread(task).start())).toList();
        System.out.println(clients.stream().mapToLong(CompletableFuture::join).sum());
    }
}
