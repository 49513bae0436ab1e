// An object that machine code has put off may not fit when it is needed. The error leaves just the frame's locks.
// options: -Xbatch -Xmx8m -XX:MaxInlineSize=20
public class FullHeapAtExit {
    static final Object OUTER = new Object(), INNER = new Object();
    static Object[] kept;

    static class Large {
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z;
    }

    static long work(int number) {
        synchronized (OUTER) {
            synchronized (INNER) {
                Large large = new Large();
                large.a = number;
                return number < 0 ? large.a * 3 + large.z : large.a;
            }
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 1500; round++) work(round);
        synchronized (OUTER) {
            for (int round = 0; round < 4; round++) {
                try {
                    while (true) kept = new Object[] {kept};
                } catch (OutOfMemoryError e) {
                    continue;
                }
            }
            try {
                work(-1);
            } catch (OutOfMemoryError e) {
                // Whether the object fits is up to the collector.
            }
            kept = null;
            System.out.println(Thread.holdsLock(OUTER) + " " + Thread.holdsLock(INNER)); // prints: true false
        }
        System.out.println(Thread.holdsLock(OUTER)); // prints: false
    }
}
