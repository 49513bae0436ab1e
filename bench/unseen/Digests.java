import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.security.*;
import java.util.*;

/** Packs records into a buffer, encodes them as text and hashes them. */
public class Digests {
    public static void main(String[] args) throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        ByteBuffer buffer = ByteBuffer.allocate(512), direct = ByteBuffer.allocateDirect(512);
        long sum = 0;
        for (int i = 0; i < 40_000; i++) {
            buffer.clear();
            for (int j = 0; j < 12; j++) buffer.putInt(i * j).putLong((long) i << j).putShort((short) j).putDouble(i / 3.0);
            direct.clear().put(buffer.flip()).flip();
            while (direct.remaining() >= 8) sum += direct.getLong() >>> 40;
            String text = Base64.getEncoder().encodeToString(Arrays.copyOf(buffer.array(), buffer.limit())) + " größe " + new UUID(i, sum);
            digest.update(text.getBytes(StandardCharsets.UTF_8));
        }
        System.out.println(sum + " " + HexFormat.of().formatHex(digest.digest()));
    }
}
