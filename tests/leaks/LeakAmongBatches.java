import java.util.*;

/** Events are flushed in batches, but those that fail validation stay behind in the same list. */
public class LeakAmongBatches {
    static final boolean FIXED = Boolean.getBoolean("fixed");

    static final List<byte[]> PENDING = new ArrayList<>();

    public static void main(String[] args) {
        for (int i = 1; i < 200_000; i++) {
            byte[] event = new byte[1000];
            event[0] = (byte) (i % 25 == 0 && !FIXED ? 1 : 0);
            PENDING.add(event);
            if (i % 9_000 == 0) PENDING.removeIf(each -> each[0] == 0);
        }
    }
}
