// each: mandelbrot spectral collatz congruence xorshift floats digits statics powers

/** Small loops of arithmetic. The argument names one. */
public class Arithmetic {
    static long mandelbrot() {
        long total = 0;
        for (int y = 0; y < 500; y++)
            for (int x = 0; x < 500; x++) {
                double cr = x / 250.0 - 1.5, ci = y / 250.0 - 1, zr = 0, zi = 0;
                int i = 0;
                for (; i < 200 && zr * zr + zi * zi <= 4; i++) {
                    double next = zr * zr - zi * zi + cr;
                    zi = 2 * zr * zi + ci;
                    zr = next;
                }
                total += i;
            }
        return total;
    }

    static double entry(int i, int j) { return 1.0 / ((i + j) * (i + j + 1) / 2 + i + 1); }

    static long spectral() {
        double[] u = new double[700], v = new double[u.length];
        java.util.Arrays.fill(u, 1);
        for (int round = 0; round < 40; round++) {
            for (int i = 0; i < u.length; i++) {
                double sum = 0;
                for (int j = 0; j < u.length; j++) sum += entry(i, j) * u[j];
                v[i] = sum;
            }
            u = v.clone();
        }
        return (long) u[0];
    }

    static long collatz() {
        long longest = 0;
        for (int start = 1; start < 250_000; start++) {
            int steps = 0;
            for (long n = start; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            if (steps > longest) longest = steps;
        }
        return longest;
    }

    static long congruence() {
        long x = 1, sum = 0;
        for (int i = 0; i < 30_000_000; i++) {
            x = (x * 1103515245 + 12345) % 1_000_000_007L;
            sum += x % 10;
        }
        return sum;
    }

    static long xorshift() {
        long x = 88172645463325252L, sum = 0;
        int y = 2463534;
        for (int i = 0; i < 20_000_000; i++) {
            x ^= x << 13;
            x ^= x >>> 7;
            x ^= x << 17;
            y ^= y << 13;
            y ^= y >>> 17;
            sum += (x & 255) + y;
        }
        return sum;
    }

    static long floats() {
        float[] v = new float[1000], w = new float[v.length];
        for (int i = 0; i < v.length; i++) {
            v[i] = i * 0.5f;
            w[i] = 1f / (i + 1);
        }
        float sum = 0;
        for (int round = 0; round < 20_000; round++)
            for (int i = 0; i < v.length; i++) {
                float x = v[i] * w[i] + 0.25f;
                if (x > 0.748f) sum += x;
                else w[i] -= x * sum * 1e-12f;
            }
        return (long) sum;
    }

    static int gcd(int a, int b) {
        while (b != 0) {
            int rest = a % b;
            a = b;
            b = rest;
        }
        return a;
    }

    static boolean isPrime(int n) {
        for (int d = 2; d * d <= n; d++)
            if (n % d == 0) return false;
        return true;
    }

    static long digits() {
        long total = 0;
        for (int i = 1; i < 500_000; i++) {
            int reversed = 0;
            for (int n = i; n > 0; n /= 10) reversed = reversed * 10 + n % 10;
            total += isPrime(reversed) ? 1 : gcd(i, reversed);
        }
        return total;
    }

    static int count, mix;
    static long wide;
    static final int[] TABLE = new int[256];

    static long statics() {
        for (int i = 0; i < 20_000_000; i++) {
            count += i;
            mix = 31 * mix + TABLE[count & 255]++;
            wide += mix;
        }
        return wide;
    }

    static long powers() {
        long sum = 0;
        for (long modulus = 3; modulus < 1_000_000; modulus++) {
            long result = 1, base = 2;
            for (long exponent = modulus - 1; exponent > 0; exponent >>= 1) {
                if ((exponent & 1) == 1) result = result * base % modulus;
                base = base * base % modulus;
            }
            sum += result;
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Arithmetic.class.getDeclaredMethod(args[0]).invoke(null));
    }
}
