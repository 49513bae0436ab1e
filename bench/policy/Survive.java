// each: 1m 6m 24m 30% 50% 90%

/** Survival near the policy's thresholds: all objects live for so many megabytes, or so many in a hundred live long. */
public class Survive {
    static Object sink;

    public static void main(String[] args) {
        int amount = Integer.parseInt(args[0].substring(0, args[0].length() - 1));
        boolean all = args[0].endsWith("m");
        long[][] ring = new long[(all ? amount << 20 : 48 << 20) / 64][];
        for (int i = 0, next = 0; i < 20_000_000; i++) {
            long[] fresh = new long[6];
            sink = fresh;
            if (all || i % 100 < amount) {
                ring[next] = fresh;
                next = next + 1 == ring.length ? 0 : next + 1;
            }
        }
        System.out.println(ring.length);
    }
}
