// options: -Djava.library.path=build/bench/micro
import java.io.InputStream;

/** The cost of single operations of the runtime. Prints NAME|NANOSECONDS for each, after a round to warm up. */
public class Micro {
    interface Loop {
        void run(int count) throws Exception;
    }

    static class Sample {
        int value() { return 1; }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static final Object LOCK = new Object();
    static int sink;

    static native int add(int a, int b);

    static native int firstCritical(int[] array);

    static void lock(int count) {
        for (int i = 0; i < count; i++) {
            synchronized (LOCK) { sink++; }
        }
    }

    static void contend(int count) throws InterruptedException {
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(() -> lock(count / threads.length))).start();
        for (Thread thread : threads) thread.join();
    }

    static void fail(int depth) {
        if (depth == 0) throw new IllegalStateException("failed");
        fail(depth - 1);
    }

    static void time(String name, int count, Loop loop) throws Exception {
        loop.run(count / 10);
        long start = System.nanoTime();
        loop.run(count);
        System.out.println(name + "|" + (double) (System.nanoTime() - start) / count);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("micro");
        int[] array = new int[1024];
        byte[] sample;
        try (InputStream in = Micro.class.getResourceAsStream("Micro$Sample.class")) {
            sample = in.readAllBytes();
        }
        time("JNI call", 5_000_000, count -> {
            for (int i = 0; i < count; i++) sink = add(sink, i);
        });
        time("critical array", 3_000_000, count -> {
            for (int i = 0; i < count; i++) sink += firstCritical(array);
        });
        time("uncontended lock", 10_000_000, Micro::lock);
        time("contended lock", 4_000_000, Micro::contend);
        time("thread start", 3_000, count -> {
            for (int i = 0; i < count; i++) {
                Thread thread = new Thread(() -> sink++);
                thread.start();
                thread.join();
            }
        });
        time("throw", 200_000, count -> {
            for (int i = 0; i < count; i++) {
                try {
                    fail(5);
                } catch (IllegalStateException e) {
                    sink++;
                }
            }
        });
        time("define class", 10_000, count -> {
            for (int i = 0; i < count; i++) new Loader().define(sample);
        });
    }
}
