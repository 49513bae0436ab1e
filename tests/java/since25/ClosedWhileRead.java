// A loop that reads a shared arena notices when another thread closes it.
// since: 25
// options: -Xbatch
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

public class ClosedWhileRead {
    static long sum(MemorySegment segment, long count) {
        long sum = 0;
        for (long i = 0; i < count; i++) sum += segment.get(ValueLayout.JAVA_BYTE, i & 0xffffff);
        return sum;
    }

    public static void main(String[] args) throws InterruptedException {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(40 << 20);
        for (int round = 0; round < 2000; round++) sum(segment, 20);
        Thread reader = new Thread(() -> {
            try {
                sum(segment, Long.MAX_VALUE);
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage()); // prints: Already closed
            }
        });
        reader.start();
        Thread.sleep(200);
        arena.close();
        reader.join();
    }
}
