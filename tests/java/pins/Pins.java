// options: -XX:-CheckJNICalls (it collects inside a critical region)
// skip: hotspot (it cannot collect while a pin is held)
/** Balanced pins. With an argument, the unbalanced ones that pins_test.sh looks at. */
public class Pins {
    /** Returns the address of the elements, and leaves the array pinned. */
    static native long pin(byte[] array);
    static native void unpin(byte[] array);

    /** Whether the array stays where it is while the native call that pins it runs collectBothWays. */
    static native boolean staysDuringCall(byte[] array);

    static Object sink;

    static void collectBothWays() {
        for (int i = 0; i < 100_000; i++) sink = new byte[1000];
        System.gc();
    }

    static void inThread(Runnable body) throws InterruptedException {
        Thread thread = new Thread(body, "pinner");
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("pins");
        byte[] array = new byte[1000];
        switch (args.length == 0 ? "balanced" : args[0]) {
            case "never" -> inThread(() -> { for (int i = 0; i < 3; i++) pin(array); });
            case "twice" -> inThread(() -> unpin(array));
            default -> {}
        }
        System.out.println(staysDuringCall(new byte[1000])); // prints: true
        long address = pin(array);
        collectBothWays();
        System.out.println(pin(array) == address); // prints: true
        unpin(array);
        collectBothWays();
        System.out.println(pin(array) == address); // prints: true
        inThread(() -> unpin(array));
        unpin(array);
    }
}
