import java.util.*;

/** No leak: counts of words that follow Zipf's law, from a fixed vocabulary, and a table that is rebuilt now and then. */
public class WordCounts {
    static final Map<String, int[]> COUNTS = new HashMap<>();
    static Map<Integer, long[]> routes;

    public static void main(String[] args) {
        Random random = new Random(9);
        for (int i = 0; i < 1_500_000; i++) {
            COUNTS.computeIfAbsent("word" + (int) Math.pow(30_000, random.nextDouble()), word -> new int[8])[0]++;
            if (i % 140_000 != 0) continue;
            Map<Integer, long[]> fresh = new HashMap<>();
            for (int route = 0; route < 8_000; route++) fresh.put(route, new long[50]);
            routes = fresh;
        }
    }
}
