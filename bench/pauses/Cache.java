// options: -Xms512m -Xmx512m -Xmn64m -Xlog:gc
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/** A large least-recently-used cache under churn. */
public class Cache {
    record Entry(String key, long[] payload) {}

    public static void main(String[] args) {
        Map<String, Entry> cache = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Entry> eldest) {
                return size() > 400_000;
            }
        };
        Random random = new Random(2);
        long hits = 0;
        for (int i = 0; i < 5_000_000; i++) {
            String key = "key" + random.nextInt(1_000_000);
            if (cache.get(key) != null) hits++;
            else cache.put(key, new Entry(key, new long[8 + i % 16]));
        }
        System.out.println(hits);
    }
}
