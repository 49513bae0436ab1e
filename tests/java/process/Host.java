// helper: the scripts of this folder run it
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** What host_test.sh and behaviour_options_test.sh run. The first argument chooses what it does. */
public class Host {
    static int openFiles(int most) {
        List<FileInputStream> open = new ArrayList<>();
        try {
            while (open.size() < most) open.add(new FileInputStream("/dev/null"));
        } catch (IOException e) {
            // The count tells.
        }
        return open.size();
    }

    static int startThreads(int most) {
        int count = 0;
        try {
            for (; count < most; count++) {
                Thread thread = new Thread(() -> {
                    while (true) java.util.concurrent.locks.LockSupport.park();
                });
                thread.setDaemon(true);
                thread.start();
            }
        } catch (OutOfMemoryError e) {
            // The count tells.
        }
        return count;
    }

    static int fillMegabytes(int pieceBytes) {
        List<byte[]> kept = new ArrayList<>();
        try {
            while (true) kept.add(new byte[pieceBytes]);
        } catch (OutOfMemoryError e) {
            return (int) ((long) kept.size() * pieceBytes >> 20);
        }
    }

    static int processorsOnceConfined(String processor) throws Exception {
        Runtime.getRuntime().availableProcessors();
        new ProcessBuilder("taskset", "-a", "-c", "-p", processor, "" + ProcessHandle.current().pid()).start().waitFor();
        return Runtime.getRuntime().availableProcessors();
    }

    static int traceLength(int depth) { return depth > 0 ? traceLength(depth - 1) : new Error().getStackTrace().length; }

    static String callerOfLambda() {
        java.util.function.Supplier<String> lambda = () -> new Error().getStackTrace()[1].getMethodName();
        return lambda.get();
    }

    static class Made {}

    static class Definer extends ClassLoader {
        static { registerAsParallelCapable(); }

        Class<?> define() throws IOException {
            byte[] file = java.nio.file.Files.readAllBytes(java.nio.file.Path.of("Host$Made.class"));
            return defineClass(null, file, 0, file.length);
        }
    }

    static boolean isCleared(java.lang.ref.Reference<?> reference) throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            System.gc();
            Thread.sleep(2);
        }
        return reference.get() == null;
    }

    static boolean definesOnce() throws IOException {
        Definer loader = new Definer();
        return loader.define() == loader.define();
    }

    static void leakClasses() throws IOException {
        List<Class<?>> kept = new ArrayList<>();
        while (kept.size() < 50_000) kept.add(new Definer().define());
    }

    public static void main(String[] args) throws Exception {
        System.out.println(switch (args[0]) {
            case "files" -> openFiles(Integer.parseInt(args[1]));
            case "threads" -> startThreads(Integer.parseInt(args[1]));
            case "fill" -> fillMegabytes(Integer.parseInt(args[1])) + " " + fillMegabytes(Integer.parseInt(args[1]));
            case "heap" -> Runtime.getRuntime().maxMemory() >> 20;
            case "confine" -> processorsOnceConfined(args[1]);
            case "container" -> Class.forName("jdk.internal.platform.Container").getMethod("metrics").invoke(null);
            case "trace" -> traceLength(3000);
            case "lambda" -> callerOfLambda();
            case "boxes" -> Integer.valueOf(5000) == Integer.valueOf(5000);
            case "unloads" -> isCleared(new WeakReference<>(new Definer().define()));
            case "soft" -> isCleared(new SoftReference<>(new Object()));
            case "define-twice" -> definesOnce();
            case "leak-classes" -> { leakClasses(); yield "no limit"; }
            default -> throw new IllegalArgumentException(args[0]);
        });
    }
}
