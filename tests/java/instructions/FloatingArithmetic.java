/** Arithmetic, comparisons and conversions of floats and doubles, with NaN, zeros and infinities. */
public class FloatingArithmetic {
    public static void main(String[] args) {
        System.out.println(Digest.doubles((a, b) -> a + b)); // prints: 8ffd32be
        System.out.println(Digest.doubles((a, b) -> a - b)); // prints: 3a444cf1
        System.out.println(Digest.doubles((a, b) -> a * b)); // prints: 4497ff38
        System.out.println(Digest.doubles((a, b) -> a / b)); // prints: 51040d5e
        System.out.println(Digest.doubles((a, b) -> a % b)); // prints: 15969fc6
        System.out.println(Digest.doubles((a, b) -> -a)); // prints: b8c7467c
        System.out.println(Digest.doubles((a, b) -> a * b + a)); // prints: b939250b
        System.out.println(Digest.doubles((a, b) -> (a + 0.0) * 1.0 + (0.0 - b))); // prints: e4b5b9f8
        System.out.println(Digest.doubles((a, b) -> (float) a + (float) b)); // prints: f6a759a7
        System.out.println(Digest.doubles((a, b) -> (float) a - (float) b)); // prints: e01249e
        System.out.println(Digest.doubles((a, b) -> (float) a * (float) b)); // prints: 4766ea0
        System.out.println(Digest.doubles((a, b) -> (float) a / (float) b)); // prints: ca90550b
        System.out.println(Digest.doubles((a, b) -> (float) a % (float) b)); // prints: 15e6f159
        System.out.println(Digest.doubles((a, b) -> -(float) a)); // prints: 5dc15b7b
        System.out.println(Digest.doubles((a, b) -> ((float) a + 0f) * 2f - 1f)); // prints: 8e22519e
        System.out.println(Digest.doubles((a, b) -> (int) a + (double) (long) b)); // prints: f36342af
        System.out.println(Digest.doubles((a, b) -> (int) (float) a + (double) (long) (float) b)); // prints: f36342af
        System.out.println(Digest.doubles((a, b) -> (byte) a + (char) b)); // prints: 1179a789
        System.out.println(Digest.doubles((a, b) -> (a == b ? 1 : 0) | (a != b ? 2 : 0) | (a < b ? 4 : 0) | (a <= b ? 8 : 0) | (a > b ? 16 : 0) | (a >= b ? 32 : 0))); // prints: cb6a84f7
        System.out.println(Digest.doubles((a, b) -> (!(a < b) ? 1 : 0) | (!(a <= b) ? 2 : 0) | (!(a > b) ? 4 : 0) | (!(a >= b) ? 8 : 0))); // prints: b22f06c1
        System.out.println(Digest.doubles((a, b) -> ((float) a < (float) b ? 1 : 0) | ((float) a >= (float) b ? 2 : 0) | ((float) a == (float) b ? 4 : 0))); // prints: 4e2f3a97
        System.out.println(Digest.doubles((a, b) -> (!((float) a <= (float) b) ? 1 : 0) | (!((float) a > (float) b) ? 2 : 0))); // prints: 97d29f2d
        System.out.println(Digest.doubles((a, b) -> Math.min(a, b))); // prints: 1dec97c
        System.out.println(Digest.doubles((a, b) -> Math.max(a, b))); // prints: 8751533c
        System.out.println(Digest.doubles((a, b) -> Math.min((float) a, (float) b))); // prints: 8e6eb9d7
        System.out.println(Digest.doubles((a, b) -> Math.max((float) a, (float) b))); // prints: 3f081145
        System.out.println(Digest.doubles((a, b) -> Math.abs(a) + Math.sqrt(b))); // prints: e3a12636
    }
}
