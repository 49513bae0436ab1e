import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/** Applies an operation to every pair of corner values, often enough for it to get hot, and sums up the results. */
class Digest {
    static final int[] INTS = {0, 1, -1, 2, 7, -7, 31, 32, 33, 127, 128, 255, 32768, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE};
    static final long[] LONGS = {0, 1, -1, 7, -7, 63, 64, 65, 1L << 31, 1L << 32, -1L << 32, 0x123456789abcdefL, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 1, -1, 0.1, -2.5, 3e9, -1e19, 1e300, Float.MIN_VALUE, Double.MIN_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static long mix(long sum, long value) {
        return (sum ^ value) * 0x9E3779B97F4A7C15L + (sum >>> 29) + 1;
    }

    static String ints(IntBinaryOperator operation) {
        long sum = 0;
        for (int round = 0; round < 6; round++)
            for (int a : INTS) for (int b : INTS) sum = mix(sum, operation.applyAsInt(a, b));
        return Integer.toHexString(Long.hashCode(sum));
    }

    static String longs(LongBinaryOperator operation) {
        long sum = 0;
        for (int round = 0; round < 6; round++)
            for (long a : LONGS) for (long b : LONGS) sum = mix(sum, operation.applyAsLong(a, b));
        return Integer.toHexString(Long.hashCode(sum));
    }

    static String doubles(DoubleBinaryOperator operation) {
        long sum = 0;
        for (int round = 0; round < 6; round++)
            for (double a : DOUBLES) for (double b : DOUBLES) sum = mix(sum, Double.doubleToLongBits(operation.applyAsDouble(a, b)));
        return Integer.toHexString(Long.hashCode(sum));
    }

    static String thrown(Runnable action) {
        try {
            action.run();
            return "nothing";
        } catch (RuntimeException | LinkageError e) {
            return e.getClass().getSimpleName();
        }
    }
}
