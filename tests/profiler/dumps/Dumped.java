import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import javax.management.ObjectName;

/** Has one of all that a dump must show. It dumps its heap and prints its histogram, or else runs out of memory. */
public class Dumped {
    static class Narrow { byte a; }
    static class Wide extends Narrow { long b; }
    static class Filled extends Wide { short c; Object d; }
    static class OnVirtualStack {}
    static class Batch { final List<byte[]> rows = new ArrayList<>(); }
    public static class Plugin {}

    static final List<Object> KEPT = new ArrayList<>();
    static final ByteBuffer BUFFER = ByteBuffer.allocateDirect(12345), SLICE = BUFFER.slice();
    static final WeakReference<Object> WEAK = new WeakReference<>(BUFFER);
    static final String LATIN = "café", WIDE = "café €";
    static final CountDownLatch PARKED = new CountDownLatch(1);
    static Object plugin;

    static void park() {
        Object held = new OnVirtualStack();
        PARKED.countDown();
        while (held.hashCode() != 0) LockSupport.park();
    }

    static void fill() {
        for (Batch batch = new Batch();;) batch.rows.add(new byte[100_000]);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 10; i++) KEPT.addAll(List.of(new Narrow(), new Wide(), new Filled(), new Thread() {}));
        URL[] path = {Dumped.class.getProtectionDomain().getCodeSource().getLocation()};
        plugin = new URLClassLoader(path, null).loadClass("Dumped$Plugin").getConstructor().newInstance();
        if (args.length == 0) fill();
        if (Runtime.version().feature() >= 21) {
            Runnable task = Dumped::park;
            Thread thread = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
            PARKED.await();
            while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        }
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
        System.out.println(ManagementFactory.getPlatformMBeanServer().invoke(
            new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
            new Object[] {new String[0]}, new String[] {String[].class.getName()}));
    }
}
