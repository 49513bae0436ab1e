// options: -Xmx8m
// skip: hotspot (its launcher's thread cannot attach, and the process ends at once)
import java.util.concurrent.locks.LockSupport;

/** The VM waits for its last thread, even if the heap has no room left when main returns. */
public class EndsWithFullHeap {
    static Object[] chain;
    static final Error[] errors = new Error[6];
    static volatile boolean ready;

    static void outlive(Thread main, byte[] text) {
        try {
            // Links, while there is room, what is needed later.
            System.out.write(text, 0, text.length); // prints: alive
            main.join(1);
            LockSupport.parkNanos(1);
            ready = true;
            main.join();
            LockSupport.parkNanos(300_000_000); // The launcher asks the VM to end meanwhile.
            System.out.write(text, 0, text.length); // prints: alive
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        new Thread(() -> outlive(main, "alive\n".getBytes())).start();
        while (!ready) Thread.yield();
        for (int i = 0; i < errors.length; i++) {
            try {
                while (true) chain = new Object[] {chain};
            } catch (OutOfMemoryError full) {
                errors[i] = full; // Dropping one would make room.
            }
        }
    }
}
