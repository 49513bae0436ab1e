import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntUnaryOperator;

/**
 * Usage: Soak SECONDS, with itself as the agent.
 *
 * Starts wave after wave of platform and virtual threads that share a graph, lock and hash its nodes, pin arrays, and
 * define and drop classes, while hot classes are retransformed. Now and then jcmd searches and walks the heap.
 * Prints its resident memory each minute. Fails if anything is found changed, or if that memory keeps growing.
 *
 * -Dsoak.percent=P rests between waves so as to use that share of one processor.
 * -Dsoak.leak=BYTES plants a leak that comes to so much by the end.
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

    /** Hot code inlines `edition`, whose constant each retransformation changes. */
    static final class Edited {
        static String edition() { return "edition 000000"; }
    }

    static final class Editor implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
            if (old == null) return null;
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            return text.replace(editionName(0), editionName(edition + 1)).getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    static final List<byte[]> PLANTED = new ArrayList<>();
    static Instrumentation instrumentation;
    static volatile int edition; // The last that is known to be in place.

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        given.addTransformer(new Editor(), true);
    }

    static String editionName(int number) { return String.format("edition %06d", number); }

    static final AtomicReferenceArray<Node> NODES = new AtomicReferenceArray<>(4_000);

    static native void fillPinned(int[] array, int value);

    static void check(boolean condition, String otherwise) {
        if (!condition) throw new AssertionError(otherwise);
    }

    static void work(Random random, int steps) throws Exception {
        for (int step = 0; step < steps; step++) {
            int known = edition;
            check(Integer.parseInt(Edited.edition().substring(8)) >= known, "a replaced method ran");
            Node node = new Node(step % 1_000 == 999 ? 60_000 : 1 + random.nextInt(400));
            if (step % 100 == 0) fillPinned(node.values, node.hash);
            else Arrays.fill(node.values, node.hash);
            if (step % 300 == 0) node.plugin = new PluginLoader().load();
            NODES.set(random.nextInt(NODES.length()), node);
            Node other = NODES.get(random.nextInt(step % 2 == 0 ? 8 : NODES.length()));
            if (other != null) other.visit();
        }
    }

    /** JDK 17 has no virtual threads. */
    static ExecutorService lightThreads() throws Exception {
        if (Runtime.version().feature() < 21) return Executors.newFixedThreadPool(4);
        return (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }

    static Callable<Void> task(int rounds, int steps) {
        return () -> {
            for (int round = 0; round < rounds; round++) {
                work(new Random(), steps);
                Thread.sleep(1);
            }
            return null;
        };
    }

    static void wave(boolean inspecting) throws Exception {
        ExecutorService heavy = Executors.newFixedThreadPool(4), light = lightThreads();
        List<Future<Void>> tasks = new ArrayList<>();
        for (int i = 0; i < 4; i++) tasks.add(heavy.submit(task(1, 3_000)));
        for (int i = 0; i < 30; i++) tasks.add(light.submit(task(2, 100)));
        Thread.sleep(20);
        instrumentation.retransformClasses(Edited.class, Node.class, Random.class);
        edition++;
        if (inspecting) check(inspect().waitFor() == 0, "jcmd failed");
        for (Future<Void> task : tasks) task.get();
        heavy.shutdown();
        light.shutdown();
    }

    static long processorNanos() { return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos(); }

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
        long start = System.nanoTime(), duration = Long.parseLong(args[0]) * 1_000_000_000, waves = 0, minutes = 0;
        long[] peaks = new long[3]; // Of resident memory, in each third of the run.
        for (long elapsed; (elapsed = System.nanoTime() - start) < duration; waves++) {
            long began = System.nanoTime(), used = processorNanos();
            wave(waves % 50 == 0);
            while (PLANTED.size() * 1024.0 < (double) Long.getLong("soak.leak", 0) * elapsed / duration) PLANTED.add(new byte[1024]);
            long due = began + (processorNanos() - used) * 100 / Long.getLong("soak.percent", Long.MAX_VALUE);
            Thread.sleep(Math.max(0, due - System.nanoTime()) / 1_000_000);
            if (elapsed / 60_000_000_000L >= minutes)
                System.out.println("minute " + minutes++ + ": " + waves + " waves, " + residentKilobytes() + " KB resident");
            int third = (int) (elapsed * 3 / duration);
            peaks[third] = Math.max(peaks[third], residentKilobytes());
        }
        System.out.println(waves + " waves; peak resident KB by thirds: " + Arrays.toString(peaks));
        check(peaks[2] <= Math.max(peaks[0], peaks[1]) * 1.05, "resident memory is still growing");
    }
}
