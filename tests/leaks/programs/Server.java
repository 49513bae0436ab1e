import java.util.ArrayList;
import java.util.List;

/** Leaks into a local variable, says so, and waits to be inspected. Its shutdown hook would destroy the evidence. */
public class Server {
    static final class Sessions {
        final List<byte[]> open = new ArrayList<>();
    }

    public static void main(String[] args) throws InterruptedException {
        Sessions sessions = new Sessions();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> sessions.open.clear()));
        long sent = 0;
        for (int i = 0; i < 5_000; i++) {
            sessions.open.add(new byte[2000]);
            sent += new byte[8000].length;
        }
        System.out.println("ready " + ProcessHandle.current().pid() + " " + sent);
        Thread.sleep(60_000);
    }
}
