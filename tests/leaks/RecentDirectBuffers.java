import java.nio.*;
import java.util.*;

/** No leak: only the last hundred direct buffers are kept. */
public class RecentDirectBuffers {
    static final Deque<ByteBuffer> RECENT = new ArrayDeque<>();

    public static void main(String[] args) {
        for (int i = 0; i < 3_000; i++) {
            RECENT.add(ByteBuffer.allocateDirect(40_000));
            if (RECENT.size() > 100) RECENT.remove();
        }
    }
}
