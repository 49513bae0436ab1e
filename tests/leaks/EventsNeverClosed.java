/** A JNI library opens an event descriptor for each signal, and closes it on only one path. */
public class EventsNeverClosed {
    static final boolean FIXED = Boolean.getBoolean("fixed");

    public static void main(String[] args) {
        for (int i = 0; i < 5_000; i++) Codec.signal(FIXED || i % 10 != 0);
    }
}
