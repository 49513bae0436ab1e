// CRC32 and CRC32C give their check values, and the same sum however the bytes are fed.
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

public class Checksums {
    static void check(Checksum sum) {
        sum.update("123456789".getBytes());
        System.out.print(Long.toHexString(sum.getValue()));
        byte[] bytes = new byte[3000];
        new Random(1).nextBytes(bytes);
        sum.reset();
        sum.update(ByteBuffer.allocateDirect(3 + bytes.length).put(3, bytes).position(3));
        Set<Long> sums = new HashSet<>(Set.of(sum.getValue()));
        for (int step : new int[] {1, 7, 8, 9, 100, 128, 129, 257, 513, 1025, 3000}) {
            sum.reset();
            for (int at = 0; at < bytes.length; at += step) {
                sum.update(bytes[at]);
                sum.update(bytes, at + 1, Math.min(step, bytes.length - at) - 1);
            }
            sums.add(sum.getValue());
        }
        System.out.println(" " + sums.size());
    }

    public static void main(String[] args) {
        check(new CRC32()); // prints: cbf43926 1
        check(new CRC32C()); // prints: e3069283 1
    }
}
