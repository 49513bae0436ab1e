import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;

/** Keeps the best few thousand of many results. They are of all ages, but their number stays the same. */
public class BestResults {
    static final PriorityQueue<long[]> BEST = new PriorityQueue<>(Comparator.comparingLong(result -> result[0]));

    public static void main(String[] args) {
        Random random = new Random(1);
        for (int i = 1; i <= 100_000; i++) {
            long[] result = new long[100];
            result[0] = random.nextLong();
            BEST.add(result);
            if (BEST.size() > 8_000) BEST.poll();
        }
    }
}
