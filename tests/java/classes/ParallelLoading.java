// Threads that race for the same classes get the same ones, from the boot loader and from loaders of both kinds.
import java.lang.reflect.Array;
import java.util.*;
import java.util.concurrent.*;

public class ParallelLoading {
    static final int THREADS = 4, CLASSES = 60;
    static final String[] BOOT = {"java.util.concurrent.Phaser", "java.util.concurrent.Exchanger", "java.text.Bidi", "java.util.BitSet"};

    static class Serial extends ClassLoader {
        @Override protected Class<?> findClass(String name) {
            int number = Integer.parseInt(name.substring(1));
            byte[] file = new ClassFile(name).extend(number == 0 ? ClassFile.OBJECT : "C" + number / 2).toBytes();
            return defineClass(name, file, 0, file.length);
        }
    }

    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }
        final CyclicBarrier together = new CyclicBarrier(THREADS);

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.startsWith("Own")) { // Hangs if the VM locks the loader.
                try { together.await(); } catch (Exception e) { throw new ClassNotFoundException(name, e); }
            }
            byte[] file = new ClassFile(name).toBytes();
            return defineClass(name, file, 0, file.length);
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader serial = new Serial(), parallel = new Parallel();
        Set<Class<?>> seen = ConcurrentHashMap.newKeySet();
        List<Callable<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            String own = "Own" + i;
            tasks.add(() -> {
                Class.forName(own, true, parallel);
                for (String name : BOOT) seen.add(Class.forName(name, true, null));
                for (int n = CLASSES - 1; n >= 0; n--) {
                    seen.add(Array.newInstance(Class.forName("C" + n, true, serial), 0).getClass());
                    seen.add(Class.forName("C" + n, true, parallel));
                }
                return null;
            });
        }
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        for (Future<Void> result : pool.invokeAll(tasks)) result.get();
        pool.shutdown();
        System.out.println(seen.size() - BOOT.length - 2 * CLASSES); // prints: 0
    }
}
