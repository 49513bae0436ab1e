/** Arithmetic, comparisons and conversions of longs. */
public class LongArithmetic {
    public static void main(String[] args) {
        System.out.println(Digest.longs((a, b) -> a + b)); // prints: c5b3c342
        System.out.println(Digest.longs((a, b) -> a - b)); // prints: 296bfb70
        System.out.println(Digest.longs((a, b) -> a * b)); // prints: 7cd91350
        System.out.println(Digest.longs((a, b) -> b == 0 ? 0 : a / b)); // prints: 7d4c75aa
        System.out.println(Digest.longs((a, b) -> b == 0 ? 1 : a % b)); // prints: 80da1f7e
        System.out.println(Digest.longs((a, b) -> -a)); // prints: 589406ee
        System.out.println(Digest.longs((a, b) -> a << (int) b)); // prints: 9839e8bb
        System.out.println(Digest.longs((a, b) -> a >> (int) b)); // prints: 7c3cb4c9
        System.out.println(Digest.longs((a, b) -> a >>> (int) b)); // prints: ff45a140
        System.out.println(Digest.longs((a, b) -> a & b)); // prints: b8879b88
        System.out.println(Digest.longs((a, b) -> a | b)); // prints: f738e7ed
        System.out.println(Digest.longs((a, b) -> a ^ b)); // prints: 5e661036
        System.out.println(Digest.longs((a, b) -> a / -1 + b % -1 + a / 8 + b % 1_000_000_007)); // prints: 653c3c68
        System.out.println(Digest.longs((a, b) -> (a << 65) + (b >> -1) + (a >>> 64) + (1L << b))); // prints: 758980d8
        System.out.println(Digest.longs((a, b) -> (a & 0xffffffffL) + (b | -256) + (a ^ 0x80000000L) - 0x100000000L)); // prints: 22c214da
        System.out.println(Digest.longs((a, b) -> (int) a + (long) (int) b)); // prints: 8736f485
        System.out.println(Digest.longs((a, b) -> Float.floatToIntBits(a) + Double.doubleToLongBits(b))); // prints: 96423230
        System.out.println(Digest.longs((a, b) -> a++ + (a = b) - a--)); // prints: cfe26581
        System.out.println(Digest.longs((a, b) -> (a == b ? 1 : 0) | (a != b ? 2 : 0) | (a < b ? 4 : 0) | (a <= b ? 8 : 0) | (a > b ? 16 : 0) | (a >= b ? 32 : 0))); // prints: e889ae54
        System.out.println(Digest.longs((a, b) -> (a > 0 ? 1 : 0) | (7 >= b ? 2 : 0) | (a < 1L << 32 ? 4 : 0))); // prints: 1cf0f981
        System.out.println(Digest.longs((a, b) -> Math.min(a, b) - Math.max(a, b) * Math.abs(a))); // prints: 617fda5b
    }
}
