// since: 21
import java.util.concurrent.locks.LockSupport;

/** Has a virtual thread of each kind for tools to find, and then waits for its input to end. */
public class VirtualScene {
    static class Cargo {}

    static class Unreachable {}

    static class Owned {}

    static class Wanted {}

    static volatile boolean spinning, stop;

    static void carry(Object cargo) {
        LockSupport.park(cargo);
        System.out.println(cargo);
    }

    static void block(Object owned, Object wanted) {
        synchronized (owned) {
            synchronized (wanted) {
                System.out.println("entered");
            }
        }
    }

    static void spin() {
        for (long end = System.nanoTime() + 300_000_000; System.nanoTime() < end; ) spinning = true;
        while (!stop) Thread.onSpinWait();
    }

    static class Pinning {
        static {
            LockSupport.parkNanos(50_000_000);
        }
    }

    static Thread start(String name, Thread.State state, Runnable task) throws InterruptedException {
        Thread thread = Thread.ofVirtual().name(name).start(task);
        while (thread.getState() != state) Thread.sleep(1);
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Thread carrying = start("carrying", Thread.State.WAITING, () -> carry(new Cargo()));
        start("lost", Thread.State.WAITING, () -> carry(new Unreachable()));
        start("pinned", Thread.State.TERMINATED, () -> new Pinning());
        Wanted wanted = new Wanted();
        Thread blocked;
        synchronized (wanted) {
            blocked = start("blocked", Thread.State.BLOCKED, () -> block(new Owned(), wanted));
            Thread spinner = Thread.ofVirtual().name("spinner").start(VirtualScene::spin);
            while (!spinning) Thread.sleep(1);
            System.out.println("ready");
            System.in.read();
            stop = true;
            spinner.join();
        }
        blocked.join();
        System.out.println(carrying.getState());
    }
}
