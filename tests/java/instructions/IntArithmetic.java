/** Arithmetic, comparisons and narrowing of ints, on variables and on constants of each width. */
public class IntArithmetic {
    public static void main(String[] args) {
        System.out.println(Digest.ints((a, b) -> a + b)); // prints: 82e4e7b9
        System.out.println(Digest.ints((a, b) -> a - b)); // prints: 775bff62
        System.out.println(Digest.ints((a, b) -> a * b)); // prints: ff79c19
        System.out.println(Digest.ints((a, b) -> b == 0 ? 0 : a / b)); // prints: a0573254
        System.out.println(Digest.ints((a, b) -> b == 0 ? 0 : a % b)); // prints: f2bd38df
        System.out.println(Digest.ints((a, b) -> -a)); // prints: 2bfdbb5
        System.out.println(Digest.ints((a, b) -> a << b)); // prints: 7fd9d9ad
        System.out.println(Digest.ints((a, b) -> a >> b)); // prints: 6278835d
        System.out.println(Digest.ints((a, b) -> a >>> b)); // prints: 37bbd054
        System.out.println(Digest.ints((a, b) -> a & b)); // prints: f6a2a01c
        System.out.println(Digest.ints((a, b) -> a | b)); // prints: 99f5ba2e
        System.out.println(Digest.ints((a, b) -> a ^ b)); // prints: 6f590c93
        System.out.println(Digest.ints((a, b) -> (byte) a + (char) b + (short) (a + b))); // prints: 4c78f480
        System.out.println(Digest.ints((a, b) -> a / -1 + b % -1)); // prints: 2bfdbb5
        System.out.println(Digest.ints((a, b) -> a / 2 + b % 4 + a / 7 + b % 10)); // prints: c3d45212
        System.out.println(Digest.ints((a, b) -> a / Integer.MIN_VALUE + b % Integer.MIN_VALUE)); // prints: c52f3955
        System.out.println(Digest.ints((a, b) -> 3 - a + 5 * b - Integer.MIN_VALUE)); // prints: d2512180
        System.out.println(Digest.ints((a, b) -> (a << 33) + (b >> -1) + (a >>> 32) + (1 << b))); // prints: 5f480acc
        System.out.println(Digest.ints((a, b) -> (a & 100) + (b | 1000) + (a ^ 100_000))); // prints: 178673c2
        System.out.println(Digest.ints((a, b) -> a++ + ++a - b-- * (b += 1000) + a)); // prints: b49a46b1
        System.out.println(Digest.ints((a, b) -> a + (a = b) + a)); // prints: c6569f09
        System.out.println(Digest.ints((a, b) -> (a == b ? 1 : 0) | (a != b ? 2 : 0) | (a < b ? 4 : 0) | (a <= b ? 8 : 0) | (a > b ? 16 : 0) | (a >= b ? 32 : 0))); // prints: e32a2df1
        System.out.println(Digest.ints((a, b) -> (a == 0 ? 1 : 0) | (a != 0 ? 2 : 0) | (a < 0 ? 4 : 0) | (a <= 0 ? 8 : 0) | (a > 0 ? 16 : 0) | (a >= 0 ? 32 : 0))); // prints: dcb265e2
        System.out.println(Digest.ints((a, b) -> (7 < a ? 1 : 0) | (a <= -7 ? 2 : 0) | (65536 >= b ? 4 : 0) | (b == Integer.MIN_VALUE ? 8 : 0))); // prints: 85e3c61a
        System.out.println(Digest.ints((a, b) -> Math.min(a, b) - Math.max(a, b) * Math.abs(a))); // prints: 28fc63df
        System.out.println(Digest.ints((a, b) -> Float.floatToIntBits(a) + (int) ((double) b / 3) + (int) ((long) a * b >> 32))); // prints: 1ebc4133
    }
}
