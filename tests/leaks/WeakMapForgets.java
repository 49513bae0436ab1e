import java.util.Map;
import java.util.WeakHashMap;

/** No leak: nearly every key is dead, though the map has not heard of it for want of a collection of the old objects. */
public class WeakMapForgets {
    static final Map<Object, int[]> LAYOUTS = new WeakHashMap<>();

    public static void main(String[] args) {
        Object[] widgets = new Object[5_000];
        for (int i = 0; i < widgets.length; i++) LAYOUTS.put(widgets[i] = new Object(), new int[300]);
        java.util.Arrays.fill(widgets, null);
    }
}
