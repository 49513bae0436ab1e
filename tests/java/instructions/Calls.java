// also: always
/** The five kinds of call, and arguments, locals and results of every type in every position. */
public class Calls {
    interface Named {
        default String name() { return "named " + secret(); }

        private String secret() { return "in private"; }

        static String kind() { return "static"; }
    }

    interface Titled extends Named {
        default String name() { return "titled, " + Named.super.name(); }
    }

    static class Base implements Named {
        String who() { return "base"; }
    }

    static class Derived extends Base implements Titled {
        String who() { return "derived from " + super.who(); }
    }

    static int ints(int a, int b, int c, int d, int e) { a += e * 2; a = a * b; b = a - c; c = b - d; d = c - a; e = d + b; return e; }

    static long longs(long a, long b, long c) { a -= c; b *= a; c = a + b; return c; }

    static long shiftedLongs(int pad, long a, long b) { a -= b; b *= a; return a + b + pad; }

    static float floats(float a, float b, float c, float d, float e) { a -= e; b *= a; c -= b; d /= c; e += d; return e; }

    static double doubles(double a, double b, double c) { a -= c; b *= a; c = a + b; return c; }

    static double shiftedDoubles(int pad, double a, double b) { a -= b; b *= a; return a + b + pad; }

    static Object objects(Object a, Object b, Object c, Object d, Object e) { a = a + "" + e; b = a + "" + b; c = b + "" + c; d = c + "" + d; e = d; return e; }

    static String mixed(byte b, long j, Object o, double d, char c, float f, boolean z, long k, short s, Object p) {
        return b + " " + j + " " + o + " " + d + " " + c + " " + f + " " + z + " " + k + " " + s + " " + p;
    }

    static long factorial(int n) { return n == 0 ? 1 : n * factorial(n - 1); }

    public static void main(String[] args) {
        Base base = new Base(), derived = new Derived(), none = null;
        System.out.println(base.who() + "; " + derived.who()); // prints: base; derived from base
        System.out.println(((Named) base).name() + "; " + derived.name() + "; " + Named.kind()); // prints: named in private; titled, named in private; static
        System.out.println(ints(1, 2, 3, 4, 5) + " " + longs(1L << 40, 3, 5) + " " + shiftedLongs(1, 1L << 35, 7)); // prints: 12 4398046511084 274877906889
        System.out.println(floats(1, 2, 3, 4, 5) + " " + doubles(0.5, 3, 5) + " " + shiftedDoubles(1, 0.25, 7)); // prints: 5.3636365 -18.0 -53.0
        System.out.println(objects("a", "b", "c", "d", "e")); // prints: aebcd
        System.out.println(mixed((byte) -1, Long.MIN_VALUE, "o", 0.1, 'c', -0f, true, 8, (short) -9, null)); // prints: -1 -9223372036854775808 o 0.1 c -0.0 true 8 -9 null
        factorial(3);
        base.who();
        System.out.println(factorial(20)); // prints: 2432902008176640000
        System.out.println(new int[] {4, 2}.clone()[1] + " " + ((Named) base).equals(base)); // prints: 2 true
        System.out.println(Digest.thrown(() -> none.who()) + " " + Digest.thrown(() -> ((Named) none).name())); // prints: NullPointerException NullPointerException
    }
}
