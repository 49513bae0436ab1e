// also: always
/** Switches, loops, exception handlers and monitors. */
public class ControlFlow {
    static int dense(int n) {
        switch (n) {
            case -1: n += 10;
            case 0: return n + 100;
            case 2: return 2;
            case 1: break;
            default: return -1;
        }
        return 5;
    }

    static int highest(int n) {
        return switch (n) { case Integer.MAX_VALUE - 2 -> 1; case Integer.MAX_VALUE - 1 -> 2; case Integer.MAX_VALUE -> 3; default -> 0; };
    }

    static int sparse(int n) {
        return switch (n) { case Integer.MIN_VALUE -> 1; case -7 -> 2; case 128 -> 3; case 65536 -> 4; case Integer.MAX_VALUE -> 5; default -> 0; };
    }

    static int nestedLoops(int limit) {
        int sum = 0;
        outer:
        for (int i = 0; ; i++) {
            int j = i;
            do {
                if (j == 3) continue outer;
                if (sum > limit) break outer;
                sum += j;
            } while (--j > 0);
        }
        return sum;
    }

    /** A handler must see each local as it was when the exception was thrown. */
    static String handlers(int divisor, int[] array) {
        int step = 0;
        long wide = 0;
        Object seen = "nothing";
        try {
            try {
                step = 1;
                wide = 10L / divisor;
                seen = "quotient";
                step = array[step++];
                if (step == 0) throw new IllegalStateException();
            } catch (ArithmeticException e) {
                seen += " caught inside";
            } finally {
                wide += 100;
            }
        } catch (NullPointerException | IllegalStateException e) {
            seen += " caught outside";
        }
        return step + " " + wide + " " + seen;
    }

    @SuppressWarnings("finally")
    static int overruled() {
        try {
            throw null;
        } finally {
            return 7;
        }
    }

    static synchronized void failLocked(Object lock) {
        synchronized (lock) {
            synchronized (lock) {
                throw new IllegalStateException();
            }
        }
    }

    public static void main(String[] args) {
        System.out.println(Digest.ints((a, b) -> dense(a) + 7 * highest(a - b) + 31 * sparse(b))); // prints: fd8a2620
        System.out.println(nestedLoops(0) + " " + nestedLoops(1_000_000)); // prints: 1 1000008
        System.out.println(handlers(0, null)); // prints: 1 100 nothing caught inside
        System.out.println(handlers(2, null)); // prints: 2 105 quotient caught outside
        System.out.println(handlers(2, new int[2])); // prints: 0 105 quotient caught outside
        System.out.println(handlers(5, new int[] {0, 9})); // prints: 9 102 quotient
        System.out.println(overruled()); // prints: 7
        System.out.println(Digest.thrown(() -> failLocked(args)) + " " + Thread.holdsLock(args) + " " + Thread.holdsLock(ControlFlow.class)); // prints: IllegalStateException false false
        System.out.println(Digest.thrown(() -> failLocked(null))); // prints: NullPointerException
    }
}
