import java.util.ArrayDeque;
import java.util.Queue;

/** The backlog of the start is larger than any later one, but from then on a sixth of each wave is left over. */
public class WavesAfterABurst {
    static final boolean FIXED = Boolean.getBoolean("fixed");

    static final Queue<byte[]> BACKLOG = new ArrayDeque<>();
    static byte[] page;

    public static void main(String[] args) {
        for (int i = 0; i < 40_000; i++) BACKLOG.add(new byte[1000]);
        BACKLOG.clear();
        for (int i = 0; i < 190_000; i++) {
            page = new byte[4000];
            if (i % 16_000 < 8_000) BACKLOG.add(new byte[1000]);
            else if (i % 6 != 0 || FIXED) BACKLOG.poll();
        }
    }
}
