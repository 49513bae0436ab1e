// Every way in which Java code touches a page that a mapped file has lost throws InternalError, each time.
// skip: hotspot (it throws at some later time)
import java.lang.invoke.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.function.IntConsumer;

public class TruncatedFile {
    static final int KEPT = 1 << 16;
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    // Enough rounds for the access to be optimised. One in a hundred falls on a lost page.
    static int errors(IntConsumer access) {
        int errors = 0;
        for (int round = 0; round < 20_000; round++) {
            String local = "round " + round;
            try {
                synchronized (access) {
                    access.accept(round % 100 == 99 ? KEPT : 0);
                }
            } catch (InternalError e) {
                if (local.equals("round " + round) && !Thread.holdsLock(access)) errors++;
            }
        }
        return errors;
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Files.createTempFile("mapped", null), StandardOpenOption.READ,
                StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer map = file.map(FileChannel.MapMode.READ_WRITE, 0, 2 * KEPT);
            file.truncate(KEPT);
            System.out.println(errors(at -> map.get(at))); // prints: 200
            System.out.println(errors(at -> map.putLong(at + 1, 1))); // prints: 200
            System.out.println(errors(at -> INTS.compareAndSet(map, at, 0, 1))); // prints: 200
            System.out.println(errors(at -> INTS.getAndAdd(map, at, 1))); // prints: 200
            System.out.println(errors(at -> map.get(at, new byte[100]))); // prints: 200
            System.out.println(errors(at -> map.asIntBuffer().put(at / 4, new int[100]))); // prints: 200
            System.out.println(errors(at -> map.slice(at, 100).equals(map.slice(0, 100)))); // prints: 200
            System.out.println(errors(at -> new java.util.zip.CRC32().update(map.slice(at, 1000)))); // prints: 200

            file.write(ByteBuffer.wrap(new byte[] {7}), KEPT);
            System.out.println(map.get(KEPT)); // prints: 7
        }
    }
}
