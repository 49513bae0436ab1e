import java.util.LinkedHashMap;
import java.util.Map;

/** No leak: a cache fills without a break, as a table being loaded does, and then replaces two thirds of itself. */
public class LargeCacheTurnsOver {
    static final Map<Integer, byte[]> CACHE = new LinkedHashMap<>(16, 0.75f, true) {
        @Override protected boolean removeEldestEntry(Map.Entry<Integer, byte[]> eldest) { return size() > 24_000; }
    };

    public static void main(String[] args) {
        for (int key = 0; key < 40_000; key++) CACHE.put(key, new byte[4000]);
    }
}
