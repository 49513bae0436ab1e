import java.util.ArrayDeque;
import java.util.Queue;

/** Each night's work is done by day, all but a twelfth. The backlog keeps nothing old, and rises by less than it swings. */
public class RisingWaves {
    static final boolean FIXED = Boolean.getBoolean("fixed");

    static final Queue<byte[]> BACKLOG = new ArrayDeque<>();
    static byte[] page;

    public static void main(String[] args) {
        for (int i = 0; i < 175_000; i++) {
            page = new byte[4000];
            if (i % 24_000 < 12_000) BACKLOG.add(new byte[1000]);
            else if (i % 12 != 0 || FIXED) BACKLOG.poll();
        }
    }
}
