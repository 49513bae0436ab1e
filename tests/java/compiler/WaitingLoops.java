// A loop that waits for a call site's new target, or says that it spins, sees what another thread has changed.
// options: -Xbatch
import java.lang.invoke.SwitchPoint;

public class WaitingLoops {
    static final SwitchPoint POINT = new SwitchPoint();
    static boolean done;

    static boolean ends(Runnable loop, Runnable change) throws InterruptedException {
        Thread waiter = new Thread(loop);
        waiter.setDaemon(true);
        waiter.start();
        Thread.sleep(200);
        change.run();
        waiter.join(20_000);
        return !waiter.isAlive();
    }

    static void waitForPoint() {
        while (!POINT.hasBeenInvalidated()) continue;
    }

    static void spin() {
        while (!done) Thread.onSpinWait();
    }

    public static void main(String[] args) throws InterruptedException {
        SwitchPoint[] points = {POINT};
        System.out.println(ends(WaitingLoops::waitForPoint, () -> SwitchPoint.invalidateAll(points))); // prints: true
        System.out.println(ends(WaitingLoops::spin, () -> done = true)); // prints: true
    }
}
