// options: -Xmx8m
// skip: hotspot (its launcher's thread cannot attach, and the process ends at once)
/** The VM waits for its last thread, even if the heap has no room left when main returns. */
public class EndsWithFullHeap {
    static Object[] chain;
    static final Error[] errors = new Error[6];
    static volatile boolean ready;

    static void outlive(Thread main, byte[] text) {
        try {
            System.out.write(text, 0, 0); // Links, while there is room, what is needed later.
            main.join(1);
            Thread.sleep(1);
            ready = true;
            main.join();
            Thread.sleep(300); // The launcher asks the VM to end meanwhile.
            System.out.write(text, 0, text.length); // prints: finished
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        new Thread(() -> outlive(main, "finished\n".getBytes())).start();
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
