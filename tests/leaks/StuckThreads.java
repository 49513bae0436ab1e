import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;

/** Each job starts a thread that waits for ever, with its buffer in a local variable. */
public class StuckThreads {
    static final CountDownLatch NEVER = new CountDownLatch(1);
    static final Semaphore STARTED = new Semaphore(0);

    static void download() {
        byte[] buffer = new byte[100_000];
        STARTED.release();
        try {
            NEVER.await();
        } catch (InterruptedException e) {
            System.out.println(buffer.length);
        }
    }

    public static void main(String[] args) {
        long work = 0;
        for (int job = 0; job < 60; job++) {
            Thread thread = new Thread(StuckThreads::download);
            thread.setDaemon(true);
            thread.start();
            STARTED.acquireUninterruptibly();
            for (int i = 0; i < 100; i++) work += new byte[8000].length;
        }
    }
}
