import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntUnaryOperator;

/**
 * For the given seconds, starts wave after wave of threads that share a graph, lock and hash its nodes, pin arrays,
 * and define and drop classes. Now and then jcmd searches and walks the heap meanwhile.
 * Fails if anything is found changed, or if resident memory keeps growing.
 */
public class Soak {
    static final class Node {
        final int[] values;
        final int hash = System.identityHashCode(this);
        final WeakReference<Node> self = new WeakReference<>(this);
        IntUnaryOperator plugin;
        int visits, echoes;

        Node(int length) { values = new int[length]; }

        synchronized void visit() throws InterruptedException {
            check(visits++ == echoes++, "a lock let two threads in");
            check(hash == System.identityHashCode(this), "an identity hash changed");
            check(self.get() == this, "a weak reference to a live object was cleared");
            check(values[0] == hash && values[values.length - 1] == hash, "an array's contents changed");
            check(plugin == null || plugin.applyAsInt(hash) == ~hash, "a plugin's code changed");
            if (visits % 16 == 0) wait(1);
        }
    }

    public static class Plugin implements IntUnaryOperator {
        static final IntUnaryOperator FLIP = n -> ~Integer.parseInt("" + n);

        public int applyAsInt(int n) { return FLIP.applyAsInt(n); }
    }

    static class PluginLoader extends ClassLoader {
        IntUnaryOperator load() throws Exception {
            try (InputStream in = Soak.class.getResourceAsStream("Soak$Plugin.class")) {
                byte[] bytes = in.readAllBytes();
                return (IntUnaryOperator) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static final AtomicReferenceArray<Node> NODES = new AtomicReferenceArray<>(4_000);

    static native void fillPinned(int[] array, int value);

    static void check(boolean condition, String otherwise) {
        if (!condition) throw new AssertionError(otherwise);
    }

    static void work(Random random) throws Exception {
        for (int step = 0; step < 3_000; step++) {
            Node node = new Node(step % 1_000 == 0 ? 60_000 : 1 + random.nextInt(400));
            if (step % 100 == 0) fillPinned(node.values, node.hash);
            else Arrays.fill(node.values, node.hash);
            if (step % 300 == 0) node.plugin = new PluginLoader().load();
            NODES.set(random.nextInt(NODES.length()), node);
            Node other = NODES.get(random.nextInt(step % 2 == 0 ? 8 : NODES.length()));
            if (other != null) other.visit();
        }
    }

    static long residentKilobytes() throws Exception {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("VmRSS")).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }

    static Process inspect() throws Exception {
        String jcmd = System.getProperty("java.home") + "/bin/jcmd", pid = "" + ProcessHandle.current().pid();
        return new ProcessBuilder(jcmd, pid, new Random().nextBoolean() ? "JFR.dump" : "GC.class_histogram")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("soak");
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        long start = System.nanoTime(), duration = Long.parseLong(args[0]) * 1_000_000_000, waves = 0;
        long[] peaks = new long[3]; // Of resident memory, in each third of the run.
        for (long elapsed; (elapsed = System.nanoTime() - start) < duration; waves++) {
            List<Thread> threads = new ArrayList<>();
            for (int i = 0; i < 6; i++) {
                threads.add(new Thread(() -> {
                    try {
                        work(new Random());
                    } catch (Exception e) {
                        throw new AssertionError(e);
                    }
                }));
            }
            threads.forEach(Thread::start);
            if (waves % 20 == 0) check(inspect().waitFor() == 0, "jcmd failed");
            for (Thread thread : threads) thread.join();
            int third = (int) (elapsed * 3 / duration);
            peaks[third] = Math.max(peaks[third], residentKilobytes());
        }
        System.out.println(waves + " waves; peak resident KB by thirds: " + Arrays.toString(peaks));
        check(peaks[2] <= Math.max(peaks[0], peaks[1]) * 1.05, "resident memory is still growing");
    }
}
