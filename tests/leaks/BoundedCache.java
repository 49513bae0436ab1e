import java.util.LinkedHashMap;
import java.util.Map;

/** No leak: a large cache that drops its least recently used entry. */
public class BoundedCache {
    static final Map<Integer, byte[]> CACHE = new LinkedHashMap<>(16, 0.75f, true) {
        @Override protected boolean removeEldestEntry(Map.Entry<Integer, byte[]> eldest) { return size() > 4_000; }
    };

    public static void main(String[] args) {
        for (int key = 0; key < 16_000; key++) CACHE.put(key, new byte[4000]);
    }
}
