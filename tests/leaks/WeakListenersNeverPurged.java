import java.lang.ref.*;
import java.util.*;

/** Listeners are held weakly, but the references to them are never taken out. */
public class WeakListenersNeverPurged {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final List<WeakReference<Object>> LISTENERS = new ArrayList<>();

    public static void main(String[] args) {
        for (int i = 0; i < 100_000; i++) {
            LISTENERS.add(new WeakReference<>(new Object()));
            if (FIXED && i % 500 == 0) LISTENERS.clear();
            scratch = new byte[800];
        }
    }
}
