import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** No wake-up is lost while pools start and end threads, waits are interrupted, and the world keeps being stopped. */
public class Handoffs {
    static final Object gate = new Object();
    static int tokens;

    static void give() {
        synchronized (gate) {
            tokens++;
            gate.notify();
        }
    }

    /** A notification that went to an interrupted waiter and was dropped would leave another waiting for ever. */
    static boolean take() {
        synchronized (gate) {
            try {
                while (tokens == 0) gate.wait();
            } catch (InterruptedException e) {
                return false;
            }
            tokens--;
            return true;
        }
    }

    static int round() throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(0, 99, 50, TimeUnit.MICROSECONDS, new SynchronousQueue<>());
        AtomicInteger taken = new AtomicInteger();
        Thread quitter = new Thread(() -> { if (take()) give(); });
        quitter.start();
        List<Future<?>> takers = new ArrayList<>();
        for (int i = 0; i < 4; i++) takers.add(pool.submit(() -> take() ? taken.incrementAndGet() : 0));
        pool.execute(quitter::interrupt);
        pool.execute(Thread::getAllStackTraces);
        for (int i = 0; i < 4; i++) pool.execute(Handoffs::give);
        for (Future<?> taker : takers) taker.get();
        quitter.join();
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.DAYS);
        return taken.get();
    }

    public static void main(String[] args) throws Exception {
        int taken = 0;
        for (int i = 0; i < Integer.getInteger("rounds", 50); i++) taken += round();
        System.out.println(taken + " " + tokens); // prints: 200 0
    }
}
