// since: 21
// options: -Xbatch
// In a heap dump, the locals of a carrier's hot frames are its own, and not those of the virtual thread that it runs.
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.*;

public class CarrierRoots {
    static final int SEGMENT = 0x1C, JAVA_FRAME = 3, CLASS = 0x20, INSTANCE = 0x21, OBJECTS = 0x22, PRIMITIVES = 0x23;
    static ByteBuffer in;
    static int id;

    static void skip(int bytes) { in.position(in.position() + bytes); }
    static int size(int type) { return type == 2 ? id : 1 << (type & 3); }

    /** Passes over a subrecord, and returns whether it is a local of a frame that its thread does not have. */
    static boolean isStray(int tag) {
        skip(id);
        switch (tag) {
            case JAVA_FRAME -> { return (int) in.getLong() < 0; }
            case 1 -> skip(id);
            case 2, 8 -> skip(8);
            case 4, 6 -> skip(4);
            case CLASS -> {
                skip(6 * id + 10);
                for (int statics = in.getChar(); statics > 0; statics--) {
                    skip(id);
                    skip(size(in.get()));
                }
                skip(in.getChar() * (id + 1));
            }
            case INSTANCE -> {
                skip(4 + id);
                skip(in.getInt());
            }
            case OBJECTS -> skip(((int) in.getLong() + 1) * id);
            case PRIMITIVES -> skip((int) in.getLong() * size(in.get()));
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        Path file = Files.createTempDirectory("roots").resolve("heap.hprof");
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        try (var threads = java.util.concurrent.Executors.newVirtualThreadPerTaskExecutor()) {
            threads.submit(() -> {
                for (int i = 0; i < 30_000; i++) Thread.yield();
                bean.dumpHeap(file.toString(), true);
                return null;
            }).get();
        }
        in = ByteBuffer.wrap(Files.readAllBytes(file));
        Files.delete(file);
        Files.delete(file.getParent());
        while (in.get() != 0) continue;
        id = in.getInt();
        skip(8);
        int strays = 0;
        while (in.hasRemaining()) {
            int tag = in.get(), end = (int) in.getLong() + in.position();
            while (tag == SEGMENT && in.position() < end) strays += isStray(in.get()) ? 1 : 0;
            in.position(end);
        }
        System.out.println(strays); // prints: 0
    }
}
