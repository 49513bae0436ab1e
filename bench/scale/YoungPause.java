// options: -Xmx8g -Xmn32m
// each: 400 4000
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Does the same young work beside an old generation of so many megabytes. */
public class YoungPause {
    public static void main(String[] args) {
        LiveHeap.Link[] old = LiveHeap.fill(Integer.parseInt(args[0]));
        measure();
        System.out.println(old.length);
    }

    static void measure() {
        System.gc();
        GarbageCollectorMXBean young = ManagementFactory.getGarbageCollectorMXBeans().get(0);
        long count = young.getCollectionCount(), millis = young.getCollectionTime();
        Object[] recent = new Object[2000];
        for (int i = 0; young.getCollectionCount() < count + 200; )
            for (int j = 0; j < 10_000; j++) recent[i++ % recent.length] = new long[60];
        System.out.println("a young pause in microseconds|" + (young.getCollectionTime() - millis) * 1000 / 200);
    }
}
