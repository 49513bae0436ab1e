import java.io.*;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;

/** With no argument it makes garbage and waits. Given heap dumps, it reads each through and counts that garbage. */
public class Littering {
    static class Litter {
        long mark = 0x1122334455667788L;
    }

    static final Object[] LARGER_THAN_A_SEGMENT = {new byte[3 << 20], new long[1 << 17], new Object[1 << 19]};

    static void skip(ByteBuffer bytes, int count) { bytes.position(bytes.position() + count); }

    static int size(int type) { return type == 2 ? 4 : 1 << (type & 3); }

    // Returns whether it was a Litter.
    static boolean readSubrecord(ByteBuffer bytes) {
        int tag = bytes.get() & 0xff, start = bytes.position();
        switch (tag) {
            case 0x05, 0x07, 0xff -> skip(bytes, 4);
            case 0x01 -> skip(bytes, 8);
            case 0x02, 0x03, 0x08 -> skip(bytes, 12);
            case 0x20 -> {
                skip(bytes, 38);
                for (int n = bytes.getChar(); n > 0; n--) skip(bytes, 5 + size(bytes.get(bytes.position() + 4)));
                skip(bytes, 5 * bytes.getChar());
            }
            case 0x21 -> skip(bytes, 16 + bytes.getInt(start + 12));
            case 0x22 -> skip(bytes, 16 + 4 * bytes.getInt(start + 8));
            case 0x23 -> skip(bytes, 13 + size(bytes.get(start + 12)) * bytes.getInt(start + 8));
            default -> throw new IllegalStateException("tag " + tag);
        }
        return tag == 0x21 && bytes.getInt(start + 12) == 8 && bytes.getLong(start + 16) == new Litter().mark;
    }

    static int countLitter(String path) throws IOException {
        try (InputStream file = new FileInputStream(path)) {
            ByteBuffer bytes = ByteBuffer.wrap((path.endsWith(".gz") ? new GZIPInputStream(file) : file).readAllBytes());
            int count = 0;
            for (skip(bytes, 31); bytes.get(bytes.position()) != 0x2c; ) {
                int start = bytes.position(), length = bytes.getInt(start + 5);
                ByteBuffer body = bytes.slice(start + 9, length);
                while (bytes.get(start) == 0x1c && body.hasRemaining()) count += readSubrecord(body) ? 1 : 0;
                skip(bytes, 9 + length);
            }
            return count;
        }
    }

    public static void main(String[] args) throws Exception {
        for (String path : args) System.out.println(path + " " + countLitter(path));
        if (args.length > 0) return;
        for (int i = 0; i < 100; i++) new Litter();
        System.out.println("ready");
        Thread.sleep(Long.MAX_VALUE);
    }
}
