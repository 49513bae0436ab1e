// A method that is called once moves to newer code in the midst of its loops, with its locals and its lock intact.
// also: withdrawn always
public class LoopsCrossOver {
    interface Step { long apply(long value); }

    static long twice(long value) { return 2 * value; }

    static synchronized String phases(int rounds, Object kept) {
        long sum = 0;
        double half = 0.5;
        for (int i = 0; i < rounds; i++) sum += i;
        String between = "sum " + sum;
        for (int i = 0; i < rounds; i++) sum += twice(i) - i;
        for (Step step : new Step[] {v -> v + 1, v -> v - 2, v -> v + 3}) {
            for (int i = 0; i < rounds; i++) sum = step.apply(sum);
            System.gc();
        }
        return between + " " + sum + " " + half + " " + kept + " " + Thread.holdsLock(LoopsCrossOver.class);
    }

    // The loop runs while the operand stack is not empty.
    static int withinExpression(int rounds) {
        return rounds + switch (rounds & 1) {
            case 0 -> { int n = 0; while (n < rounds) n++; yield n; }
            default -> 0;
        };
    }

    public static void main(String[] args) {
        System.out.println(phases(50_000, new StringBuilder("kept"))); // prints: sum 1249975000 2500050000 0.5 kept true
        System.out.println(Thread.holdsLock(LoopsCrossOver.class)); // prints: false
        System.out.println(withinExpression(50_000)); // prints: 100000
    }
}
