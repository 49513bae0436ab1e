// jars: lz4-java zstd-jni
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.xxhash.XXHashFactory;

/** The JNI libraries lz4-java and zstd-jni, which work on critical arrays and direct buffers. */
public class Compression {
    public static void main(String[] args) throws Exception {
        LZ4Factory lz4 = LZ4Factory.nativeInstance();
        Random random = new Random(1);
        for (int size = 1; size < 3_000_000; size *= 5) {
            byte[] data = new byte[size];
            for (int i = 0; i < size; i++) data[i] = i % 64 < 8 ? (byte) random.nextInt(16) : (byte) i;

            byte[] fast = lz4.fastCompressor().compress(data), small = Zstd.compress(data);
            ByteArrayOutputStream streamed = new ByteArrayOutputStream();
            try (OutputStream out = new ZstdOutputStream(streamed)) {
                out.write(data);
            }
            ByteBuffer direct = Zstd.compress(ByteBuffer.allocateDirect(size).put(data).flip(), 3);
            System.out.println(size + ": " + fast.length + " " + small.length + " " + direct.remaining() + " "
                + XXHashFactory.nativeInstance().hash64().hash(data, 0, size, 0) + " "
                + Arrays.equals(data, lz4.safeDecompressor().decompress(fast, size)) + " "
                + Arrays.equals(data, new ZstdInputStream(new ByteArrayInputStream(streamed.toByteArray())).readAllBytes()));
        }
    }
}
