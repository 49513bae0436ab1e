import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;

/** A handler takes pooled buffers from Netty, and with an argument forgets to release one in ten. */
public class UnreleasedBuffers {
    static volatile Object scratch;

    static void handle(boolean forgets) {
        ByteBuf buffer = PooledByteBufAllocator.DEFAULT.directBuffer(60_000);
        buffer.writeLong(1);
        scratch = new byte[5000];
        if (!forgets) buffer.release();
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) handle(args.length > 0 && i % 10 == 0);
    }
}
