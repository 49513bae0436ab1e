// Each operation gives the same in machine code as it did before it was optimised, on edge and random values, with its
// operands in registers, constant, and among more values than there are registers.
// options: -Xbatch
// skip: eager compiled exits (the first results must be the plain interpreter's)
import java.util.Random;
import java.util.function.LongBinaryOperator;

public class Operations {
    static double d(long bits) { return Double.longBitsToDouble(bits); }
    static float f(long bits) { return Float.intBitsToFloat((int) (bits >> 32)); }
    static long of(double value) { return Double.doubleToLongBits(value); }
    static long of(boolean a, boolean b, boolean c, boolean d) { return (a ? 1 : 0) | (b ? 2 : 0) | (c ? 4 : 0) | (d ? 8 : 0); }

    static final LongBinaryOperator[] OPERATIONS = {
        (a, b) -> (int) a + (int) b, (a, b) -> (int) a - (int) b, (a, b) -> (int) a * (int) b, (a, b) -> -(int) a,
        (a, b) -> (int) a / (int) b, (a, b) -> (int) a % (int) b, (a, b) -> (int) a << b, (a, b) -> (int) a >> b,
        (a, b) -> (int) a >>> b, (a, b) -> (int) a & (int) b ^ ((int) a | 77), (a, b) -> (int) a / 7 + (int) b % 1000,
        (a, b) -> (int) a / -1 + (int) b % -1, (a, b) -> (int) a * 9 + (int) b * 64 - Integer.MIN_VALUE, (a, b) -> 5 - (int) a,
        (a, b) -> ((int) a << 33) + ((int) b >> 32) + ((int) a >>> 31), (a, b) -> Integer.rotateLeft((int) a, (int) b),
        (a, b) -> Integer.rotateLeft((int) a, 7), (a, b) -> Math.min((int) a, (int) b) + 3L * Math.max((int) a, 9),
        (a, b) -> Math.abs((int) a), (a, b) -> Integer.numberOfLeadingZeros((int) a) + 64 * Integer.numberOfTrailingZeros((int) b),
        (a, b) -> Integer.bitCount((int) a) + 64 * Long.bitCount(b), (a, b) -> (byte) a + 999L * (short) b + (char) a,
        (a, b) -> a + b, (a, b) -> a - b, (a, b) -> a * b, (a, b) -> -a, (a, b) -> a / b, (a, b) -> a % b, (a, b) -> a << b,
        (a, b) -> a >> b, (a, b) -> a >>> b, (a, b) -> a / 10 + b % 1_000_000_007_000L, (a, b) -> (a & 255) + (b & 0xffffffffL),
        (a, b) -> ((int) a & 0xffffffffL) * ((int) b & 0xffffffffL), (a, b) -> of(d((int) a & 0xffffffffL) + d(b)),
        (a, b) -> Float.floatToRawIntBits(-f(a)) & 0xffffffffL,
        (a, b) -> a * 0x123456789L + b * 5 + (a << 32) + (b >> 64), (a, b) -> Long.rotateLeft(a, (int) b) ^ Long.rotateLeft(b, 41),
        (a, b) -> Long.numberOfLeadingZeros(a) + 128 * Long.numberOfTrailingZeros(b), Long::compare,
        (a, b) -> of((int) a < (int) b, (int) a > 3, 3 >= (int) b, (int) a == (int) b), (a, b) -> of(a < b, a >= 1L << 40, -1 > b, a != b),
        (a, b) -> of(d(a) + d(b)), (a, b) -> of(d(a) - d(b)), (a, b) -> of(d(a) * d(b)), (a, b) -> of(d(a) / d(b)),
        (a, b) -> of(d(a) % d(b)), (a, b) -> of(Math.sqrt(d(a))), (a, b) -> of(2.5 / -d(a) + Math.abs(d(b))),
        (a, b) -> of(f(a) + f(b)), (a, b) -> of(f(a) - f(b)), (a, b) -> of(f(a) * f(b)), (a, b) -> of(f(a) / f(b)),
        (a, b) -> of(f(a) % f(b)), (a, b) -> of(-f(a) * 0.5f + Math.abs(f(b))), (a, b) -> of((float) d(a)),
        (a, b) -> (int) d(a), (a, b) -> (long) d(a), (a, b) -> (int) f(a), (a, b) -> (long) f(a),
        (a, b) -> of((double) a) ^ of((float) b), (a, b) -> of((double) (int) a) ^ of((float) (int) b),
        (a, b) -> of(d(a) < d(b), d(a) <= d(b), d(a) > d(b), d(a) >= d(b)), (a, b) -> of(d(a) == d(b), d(a) != 0, !(d(a) < 1), !(1 <= d(b))),
        (a, b) -> of(f(a) < f(b), f(a) <= f(b), f(a) > f(b), f(a) >= f(b)), (a, b) -> of(f(a) == f(b), f(a) != 0, !(f(a) < 1), !(1 <= f(b))),
        (a, b) -> {
            long c = a + 1, e = b + 2, g = a ^ b, h = a * 3, i = b * 5, j = a - b, k = ~a, l = ~b, m = a >> 1, n = b >> 2, o = a | 8, p = b | 9, q = a & b;
            for (int round = 0; round < 3; round++) {
                long first = c;
                c = e; e = g / (h | 1); g = h << i; h = i; i = j; j = k; k = l; l = m; m = n; n = o; o = p; p = q; q = first;
            }
            return c + 3 * e + 5 * g + 7 * h + 11 * i + 13 * j + 17 * k + 19 * l + 23 * m + 29 * n + 31 * o + 37 * p + 41 * q;
        },
    };

    static final long[] EDGES = {0, 1, -1, 31, 64, Integer.MIN_VALUE, Integer.MAX_VALUE, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE,
        of(1), of(-0x1p31), of(0x1p63), of(Double.NaN), of(Double.NEGATIVE_INFINITY), 0x7f800000L << 32};

    static long digest(LongBinaryOperator operation, long[] values) {
        long sum = 0;
        for (long a : values) {
            for (long b : values) {
                try {
                    sum = Long.rotateLeft(sum, 5) * 31 + operation.applyAsLong(a, b);
                } catch (ArithmeticException e) {
                    sum++;
                }
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        long[] values = java.util.Arrays.copyOf(EDGES, 22); // Their pairs are too few to make anything hot.
        int wrong = 0;
        for (int i = 0; i < OPERATIONS.length; i++) {
            for (int at = EDGES.length; at < values.length; at++) values[at] = random.nextLong() >> random.nextInt(50);
            long first = digest(OPERATIONS[i], values);
            for (int round = 0; round < 8; round++) {
                if (digest(OPERATIONS[i], values) != first && wrong++ < 5) System.out.println("operation " + i + " differs");
            }
        }
        System.out.println(wrong); // prints: 0
    }
}
