import java.util.concurrent.*;

/** One finalizer never returns, so every later object waits for its turn. */
public class FinalizerBacklog {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final CountDownLatch NEVER = new CountDownLatch(FIXED ? 0 : 1);

    static final class Image {
        final byte[] pixels = new byte[1000];

        @Override protected void finalize() throws InterruptedException { NEVER.await(); }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 29_000; i++) {
            new Image();
            scratch = new byte[5000];
            if (i % 1000 == 999) System.gc();
            if (i % 1000 == 999 && FIXED) System.runFinalization();
        }
    }
}
