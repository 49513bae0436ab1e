import java.util.LinkedHashMap;
import java.util.Map;

/** A cache reaches its bound just before the end. Its size rose nearly all along, but its oldest entries have gone. */
public class JustFull {
    static final Map<Integer, byte[]> PAGES = new LinkedHashMap<>() {
        @Override protected boolean removeEldestEntry(Map.Entry<Integer, byte[]> eldest) { return size() > 5_000; }
    };

    public static void main(String[] args) {
        for (int key = 0; key < 5_150; key++) PAGES.put(key, new byte[3000]);
    }
}
