import java.util.Map;
import java.util.WeakHashMap;

/** No leak: the dead entries are in the map's queue, and go at its next use. */
public class WeakMapJustCleared {
    static final Map<Object, int[]> LAYOUTS = new WeakHashMap<>();

    public static void main(String[] args) throws InterruptedException {
        Object[] widgets = new Object[5_000];
        for (int i = 0; i < widgets.length; i++) LAYOUTS.put(widgets[i] = new Object(), new int[300]);
        java.util.Arrays.fill(widgets, null);
        System.gc();
        Thread.sleep(100);
    }
}
