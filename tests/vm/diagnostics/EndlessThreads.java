import java.util.concurrent.Semaphore;

/** Starts threads until the system refuses one, and only then has its first full collection. */
public class EndlessThreads {
    public static void main(String[] args) {
        Semaphore never = new Semaphore(0);
        try {
            while (true) {
                Thread thread = new Thread(never::acquireUninterruptibly);
                thread.setDaemon(true);
                thread.start();
            }
        } catch (OutOfMemoryError error) {
            System.out.print(error.getMessage());
        }
        System.gc();
        System.out.println("; collected");
    }
}
