import java.util.concurrent.*;

/** Tasks go to a completion service whose results nobody takes. */
public class CompletedNeverTaken {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final ExecutorService POOL = Executors.newFixedThreadPool(2);
    static final CompletionService<byte[]> RESULTS = new ExecutorCompletionService<>(POOL);

    static byte[] render() {
        scratch = new byte[8000];
        return new byte[1500];
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 6_000; i++) {
            RESULTS.submit(CompletedNeverTaken::render).get();
            if (FIXED) RESULTS.take();
        }
        POOL.shutdown();
    }
}
