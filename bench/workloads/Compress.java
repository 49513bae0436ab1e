import java.util.Arrays;
import java.util.Random;

/** Bytes and bit twiddling: a sliding-window compressor, its decompressor and a checksum. */
public class Compress {
    static final class Bits {
        final byte[] bytes;
        int position;

        Bits(int capacity) { bytes = new byte[capacity]; }

        void write(int value, int width) {
            for (int bit = width - 1; bit >= 0; bit--, position++) {
                bytes[position >> 3] |= (byte) ((value >> bit & 1) << (position & 7));
            }
        }

        int read(int width) {
            int value = 0;
            for (; width > 0; width--, position++) value = value << 1 | bytes[position >> 3] >> (position & 7) & 1;
            return value;
        }
    }

    static Bits compress(byte[] data) {
        Bits out = new Bits(data.length * 2);
        int[] lastSeen = new int[1 << 12];
        for (int at = 0; at < data.length;) {
            int length = 0, from = 0;
            if (at + 3 <= data.length) {
                int hash = (data[at] << 16 ^ data[at + 1] << 8 ^ data[at + 2]) * 0x9E3779B1 >>> 20;
                from = lastSeen[hash];
                lastSeen[hash] = at;
                while (from < at && length < 31 && at + length < data.length && data[from + length] == data[at + length]) length++;
            }
            if (length >= 3 && at - from < 4096) {
                out.write(1 << 17 | (at - from) << 5 | length, 18);
                at += length;
            } else {
                out.write(data[at++] & 0xff, 9);
            }
        }
        return out;
    }

    static byte[] expand(Bits in, int size) {
        byte[] data = new byte[size];
        in.position = 0;
        for (int at = 0; at < size;) {
            if (in.read(1) == 0) {
                data[at++] = (byte) in.read(8);
            } else {
                int distance = in.read(12);
                for (int length = in.read(5); length > 0; length--, at++) data[at] = data[at - distance];
            }
        }
        return data;
    }

    static long checksum(byte[] data) {
        long hash = 17;
        for (byte b : data) hash = (hash << 5 | hash >>> 59) ^ (b & 0xff) * 0x100000001b3L;
        return hash;
    }

    public static void main(String[] args) {
        Random random = new Random(7);
        String[] words = "the quick brown fox jumps over a lazy dog while seven wizards box in heavy rain".split(" ");
        StringBuilder text = new StringBuilder();
        while (text.length() < 200_000) text.append(words[random.nextInt(words.length)]).append(' ');
        byte[] data = text.toString().getBytes();
        for (int round = 0; round < 60; round++) {
            data[round] = '#';
            Bits packed = compress(data);
            System.out.println(packed.position + " " + checksum(packed.bytes) + " " + Arrays.equals(data, expand(packed, data.length)));
        }
    }
}
