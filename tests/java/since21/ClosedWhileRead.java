// since: 21
// options: --enable-preview
// A loop in machine code must notice that another thread has closed the arena that it reads.
import java.lang.foreign.*;
import java.nio.ByteBuffer;

public class ClosedWhileRead {
    static final int SIZE = 40 << 20; // So large that freeing it unmaps it.

    static long sum(MemorySegment segment) {
        long total = 0;
        for (int i = 0; i < SIZE; i++) total += segment.get(ValueLayout.JAVA_BYTE, i);
        return total;
    }

    static long sum(ByteBuffer buffer) {
        long total = 0;
        for (int i = 0; i < SIZE; i++) total += buffer.get(i);
        return total;
    }

    static volatile int refusals;

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 8; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(SIZE);
            ByteBuffer buffer = round < 4 ? null : segment.asByteBuffer();
            Thread reader = new Thread(() -> {
                try {
                    while ((buffer == null ? sum(segment) : sum(buffer)) == 0) continue;
                } catch (IllegalStateException e) {
                    refusals++;
                }
            });
            reader.start();
            Thread.sleep(100);
            arena.close();
            reader.join();
        }
        System.out.println(refusals); // prints: 8
    }
}
