// Optimised code divides by a constant with a multiplication. It agrees with a division by the same number in a variable.
// also: withdrawn
import java.util.Random;

public class ConstantDivisors {
    static final int[] INTS = {1, -1, 2, 3, 7, 10, -10, 641, 65_536, 1_073_741_824, 1_073_741_825, Integer.MAX_VALUE};
    static final long[] LONGS = {1, 2, 3, 7, 10, -10, 1_000_000_007, 1L << 32, 1L << 62, (1L << 62) + 1, Long.MAX_VALUE};

    static int[] divide(int a) {
        return new int[] {
            a / 1, a % 1, a / -1, a % -1, a / 2, a % 2, a / 3, a % 3, a / 7, a % 7, a / 10, a % 10, a / -10, a % -10,
            a / 641, a % 641, a / 65_536, a % 65_536, a / 1_073_741_824, a % 1_073_741_824,
            a / 1_073_741_825, a % 1_073_741_825, a / Integer.MAX_VALUE, a % Integer.MAX_VALUE,
        };
    }

    static long[] divide(long a) {
        return new long[] {
            a / 1, a % 1, a / 2, a % 2, a / 3, a % 3, a / 7, a % 7, a / 10, a % 10, a / -10, a % -10,
            a / 1_000_000_007, a % 1_000_000_007, a / (1L << 32), a % (1L << 32), a / (1L << 62), a % (1L << 62),
            a / ((1L << 62) + 1), a % ((1L << 62) + 1), a / Long.MAX_VALUE, (a + 0L * a) % Long.MAX_VALUE,
        };
    }

    static int mistakes(long a) {
        int count = 0, low = (int) a;
        int[] ints = divide(low);
        long[] longs = divide(a);
        for (int i = 0; i < INTS.length; i++) count += ints[2 * i] == low / INTS[i] && ints[2 * i + 1] == low % INTS[i] ? 0 : 1;
        for (int i = 0; i < LONGS.length; i++) count += longs[2 * i] == a / LONGS[i] && longs[2 * i + 1] == a % LONGS[i] ? 0 : 1;
        return count;
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        int wrong = 0;
        for (int i = 0; i < 3_000; i++) {
            long a = random.nextLong() >> random.nextInt(64), divisor = i % 2 == 0 ? INTS[i / 2 % INTS.length] : LONGS[i % LONGS.length];
            for (long near = -1; near <= 1; near++) wrong += mistakes(a / divisor * divisor + near);
        }
        for (int bit = 0; bit < 64; bit++)
            for (long near = -2; near <= 2; near++) wrong += mistakes((1L << bit) + near) + mistakes((-1L << bit) + near);
        System.out.println(wrong); // prints: 0
    }
}
