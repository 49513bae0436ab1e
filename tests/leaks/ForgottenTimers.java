import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Each request schedules a time-out that captures its body, and forgets to cancel it. */
public class ForgottenTimers {
    static final ScheduledThreadPoolExecutor TIMERS = new ScheduledThreadPoolExecutor(1, task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    });

    static byte[] receive() { return new byte[2000]; }

    public static void main(String[] args) {
        long work = 0;
        for (int i = 0; i < 5_000; i++) {
            byte[] body = receive();
            TIMERS.schedule(() -> System.out.println(body.length), 1, TimeUnit.DAYS);
            work += new byte[12_000].length;
        }
    }
}
