import java.util.*;

/** No leak: a pool of native blocks fills as the load rises, and its blocks are then used in turn. */
public class NativeArena {
    static volatile Object scratch;

    static final Deque<Long> FREE = new ArrayDeque<>();

    public static void main(String[] args) {
        Random random = new Random(2);
        Deque<Long> busy = new ArrayDeque<>();
        for (int request = 0; request < 40_000; request++) {
            busy.add(FREE.isEmpty() ? Codec.open(65_536) : FREE.remove());
            while (busy.size() > 150 + random.nextInt(50)) FREE.add(busy.remove());
            Codec.close(Codec.open(3000));
            scratch = new byte[2000];
        }
    }
}
