import java.lang.ref.*;

/** The cleaning action is a lambda that captures the very object it waits for. */
public class CleanerHoldsOwner {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final Cleaner CLEANER = Cleaner.create();

    static final class Handle {
        final byte[] buffer = new byte[2000];

        Handle() { CLEANER.register(this, FIXED ? () -> {} : () -> buffer[0]++); }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 8_000; i++) {
            new Handle();
            scratch = new byte[6000];
        }
    }
}
