import java.util.concurrent.*;

/** Each call cancels its timeout, which stays in the scheduler until it would have fired. */
public class CancelledTimeouts {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final ScheduledThreadPoolExecutor TIMEOUTS = new ScheduledThreadPoolExecutor(1);

    static void call() {
        Future<?> timeout = TIMEOUTS.schedule(() -> {}, 1, TimeUnit.HOURS);
        scratch = new byte[2000];
        timeout.cancel(false);
    }

    public static void main(String[] args) {
        TIMEOUTS.setRemoveOnCancelPolicy(FIXED);
        for (int i = 0; i < 30_000; i++) call();
        System.exit(0);
    }
}
