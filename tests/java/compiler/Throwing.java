// Machine code finds the handler that the interpreter would, with the same values, however often an exception comes.
// options: -Xbatch
// also: withdrawn
public class Throwing {
    static class Rare extends RuntimeException {}

    static final Object LOCK = new Object();
    static long finished;

    static int fail(int kind) {
        switch (kind) {
            case 0: throw new IllegalStateException("0");
            case 1: return Integer.parseInt("one");
            case 2: throw new Error("2");
            case 3: throw null;
            case 4: throw new Rare();
            default: return kind;
        }
    }

    static double nested(int kind, int depth) {
        double half = depth / 2.0;
        int result = -1;
        try {
            synchronized (LOCK) {
                result = depth == 0 ? fail(kind) : (int) nested(kind, depth - 1);
            }
        } catch (IllegalStateException e) {
            if (depth < 3) throw e;
            return half + result; // The call that threw has not stored its result.
        } finally {
            finished += depth;
        }
        return result;
    }

    static String outcome(int kind) {
        try {
            return "" + nested(kind, 3);
        } catch (NumberFormatException | NullPointerException e) {
            return e.getClass().getSimpleName();
        } catch (Rare e) {
            return "rare at " + e.getStackTrace().length;
        } catch (Throwable e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) {
        String[] first = {outcome(0), outcome(1), outcome(2), outcome(3)};
        int differences = 0;
        for (int i = 0; i < 20_000; i++) differences += outcome(i % 4).equals(first[i % 4]) ? 0 : 1;
        System.out.println(String.join(" ", first)); // prints: 0.5 NumberFormatException 2 NullPointerException
        System.out.println(outcome(4) + ", " + outcome(5)); // prints: rare at 7, 5.0
        System.out.println(differences + " " + finished + " " + Thread.holdsLock(LOCK)); // prints: 0 120036 false
    }
}
