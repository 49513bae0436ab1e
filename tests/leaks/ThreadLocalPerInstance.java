/** A ThreadLocal is an instance field, and its value refers back to the instance. */
public class ThreadLocalPerInstance {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final class Formatter {
        final ThreadLocal<Formatter> current = new ThreadLocal<>();
        final int[] table = new int[400];

        void format() {
            current.set(this);
            if (FIXED) current.remove();
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 6_000; i++) {
            new Formatter().format();
            scratch = new byte[8000];
        }
    }
}
