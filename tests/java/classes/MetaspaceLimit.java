// Classes that stay loaded run into the limit, and those that can unload never do.
// options: -XX:MaxMetaspaceSize=8m
import java.lang.invoke.MethodHandles;
import java.lang.management.*;
import java.lang.ref.SoftReference;
import java.util.*;
import java.util.concurrent.Callable;

public class MetaspaceLimit {
    static final byte[] FILE = new ClassFile("Bulky").method(ClassFile.STATIC, "run", "()V", new byte[40_000], ClassFile.RETURN).toBytes();

    static String outcome(Callable<Object> keep) throws Exception {
        List<Object> kept = new ArrayList<>();
        try {
            for (int i = 0; i < 600; i++) kept.add(keep.call()); // Three times the limit.
            return "fits";
        } catch (OutOfMemoryError e) {
            return kept.size() > 100 ? e.getMessage() : "too early";
        }
    }

    static Class<?> define() { return new ClassFile.Loader().define("Bulky", FILE); }

    static Class<?> defineHidden() throws Exception { return MethodHandles.lookup().defineHiddenClass(FILE, false).lookupClass(); }

    public static void main(String[] args) throws Exception {
        System.out.println(outcome(() -> define())); // prints: Metaspace
        System.out.println(outcome(() -> define() != null)); // prints: fits
        System.out.println(outcome(() -> new SoftReference<>(define()))); // prints: fits
        System.out.println(outcome(() -> defineHidden())); // prints: Metaspace
        System.gc();
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().equals("Metaspace")) System.out.println(pool.getUsage().getMax() >> 20); // prints: 8
    }
}
