import java.util.Map;
import java.util.WeakHashMap;

/** A WeakHashMap whose values refer to their keys never lets go of an entry. */
public class WeakMapValue {
    record Layout(Object widget, int[] boxes) {}

    static final Map<Object, Layout> LAYOUTS = new WeakHashMap<>();

    static Layout measure(Object widget) { return new Layout(widget, new int[300]); }

    public static void main(String[] args) {
        long work = 0;
        for (int i = 0; i < 8_000; i++) {
            Object widget = new Object();
            LAYOUTS.put(widget, measure(widget));
            work += new byte[8000].length;
        }
    }
}
