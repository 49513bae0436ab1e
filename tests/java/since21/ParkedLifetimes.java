// since: 21
// options: -Djdk.trackAllThreads=false
// also: withdrawn
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;

public class ParkedLifetimes {
    public static class Plugin {
        // Nothing but its frame refers to the class. That frame runs optimised code, where there is any.
        public static int work(int rounds) {
            int sum = 0;
            for (int i = 0; i < rounds; i++) {
                sum += i % 3;
                if (i == rounds - 10) LockSupport.park();
            }
            return sum;
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define() throws Exception {
            try (InputStream in = ParkedLifetimes.class.getResourceAsStream("ParkedLifetimes$Plugin.class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    static volatile WeakReference<Object> loader, held;

    static java.lang.invoke.MethodHandle plugin() throws Exception {
        Class<?> plugin = new Loader().define();
        loader = new WeakReference<>(plugin.getClassLoader());
        return java.lang.invoke.MethodHandles.publicLookup().unreflect(plugin.getMethod("work", int.class));
    }

    static Thread parked(Runnable task) throws InterruptedException {
        Thread thread = Thread.startVirtualThread(task);
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        return thread;
    }

    static boolean dies(WeakReference<?> reference, int tries) throws InterruptedException {
        for (int i = 0; i < tries && !reference.refersTo(null); i++) {
            Thread.sleep(5);
            System.gc();
        }
        return reference.refersTo(null);
    }

    static void runPlugin() {
        try {
            System.out.println((int) plugin().invokeExact(300_000));
        } catch (Throwable e) {
            e.printStackTrace();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread thread = parked(ParkedLifetimes::runPlugin);
        System.out.println(dies(loader, 3)); // prints: false
        LockSupport.unpark(thread);
        thread.join(); // prints: 300000
        System.out.println(dies(loader, 200)); // prints: true

        thread = parked(ParkedLifetimes::runPlugin);
        thread = null;
        System.out.println(dies(loader, 200)); // prints: true

        thread = parked(() -> {
            int[] local = new int[10];
            held = new WeakReference<>(local);
            LockSupport.park();
            System.out.println(local.length);
        });
        System.out.println(dies(held, 3) + " " + thread.getState()); // prints: false WAITING
        thread = null;
        System.out.println(dies(held, 200)); // prints: true
    }
}
