// helper: no_memory_test.sh runs it
/** Asks JNI for copies while the process can map nothing more. */
public class NoNativeMemory {
    static native void copy(int function, String text, byte[] bytes);

    public static void main(String[] args) {
        System.loadLibrary("no_memory");
        String text = "\u00e9".repeat(40 << 20); // Each copy is larger than an arena of malloc.
        byte[] bytes = new byte[80 << 20];
        for (int function = 0; function < 4; function++) {
            try {
                copy(function, text, bytes);
            } catch (OutOfMemoryError e) {
                System.out.print(function);
            }
        }
    }
}
