import java.util.concurrent.*;

/** No leak: after a long start, sixty workers and their buffers are made on demand and then used again and again. */
public class PoolsFilledLate {
    static volatile Object scratch;

    static final class Scratchpad {
        final byte[] bytes = new byte[100_000];
        long uses;
    }

    static final ThreadLocal<Scratchpad> PAD = ThreadLocal.withInitial(Scratchpad::new);

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 10_000; i++) scratch = new byte[10_000];
        ExecutorService pool = Executors.newFixedThreadPool(60);
        for (int i = 0; i < 10_000; i++) {
            pool.submit(() -> {
                PAD.get().uses++;
                scratch = new byte[10_000];
            }).get();
        }
        System.exit(0);
    }
}
