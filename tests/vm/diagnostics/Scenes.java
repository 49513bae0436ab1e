import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Adler32;

/** Programs whose recordings are known in advance. The first argument picks one. */
public class Scenes {
    static final List<Object> kept = new ArrayList<>();
    static volatile Object sink;

    public static class Plugin {}

    static class PluginLoader extends ClassLoader {
        PluginLoader(byte[] file) {
            defineClass("Scenes$Plugin", file, 0, file.length);
        }
    }

    static class Ping extends jdk.jfr.Event {}

    static void dropLoaders(int count) throws IOException {
        try (InputStream in = Scenes.class.getResourceAsStream("Scenes$Plugin.class")) {
            byte[] file = in.readAllBytes();
            for (int i = 0; i < count; i++) new PluginLoader(file);
        }
    }

    static void contend() throws InterruptedException {
        Thread worker = new Thread(Scenes::enter, "worker \u001b[2J 😀");
        synchronized (kept) {
            worker.start();
            while (worker.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            Thread.sleep(30);
        }
        worker.join();
    }

    static void enter() {
        synchronized (kept) {
            sink = null;
        }
    }

    static void spin(long millis) {
        for (long end = System.currentTimeMillis() + millis, sum = 0; System.currentTimeMillis() < end; )
            for (int i = 0; i < 100_000; i++) sum += i;
    }

    static void churn(int count) {
        Object[] recent = new Object[500];
        for (int i = 0; i < count; i++) sink = recent[i % recent.length] = new byte[1000];
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "all" -> {
                dropLoaders(7);
                System.gc();
                contend();
                churn(50_000);
                spin(300);
            }
            case "pins" -> {
                for (int i = Integer.parseInt(args[1]); i > 0; i--) new Adler32().update(new byte[100], 0, 100);
            }
            case "hoard" -> {
                for (int i = 0; i < 50_000; i++) kept.add("in-the-heap".repeat(10));
            }
            case "short-threads" -> {
                for (int i = 0; i < 1000; i++) {
                    Thread thread = new Thread(() -> churn(200));
                    thread.start();
                    thread.join();
                }
            }
            case "own-event" -> new Ping().commit();
            case "churn" -> churn(Integer.parseInt(args[1]));
            case "out-of-memory" -> {
                while (true) kept.add(new byte[1000]);
            }
            case "exit" -> {
                System.gc();
                System.exit(3);
            }
            case "crash" -> {
                var unsafe = Class.forName("sun.misc.Unsafe");
                var field = unsafe.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                System.gc();
                unsafe.getMethod("putInt", long.class, int.class).invoke(field.get(null), 8L, 0);
            }
            case "wait" -> {
                System.gc();
                for (int i = 0; i < 1234; i++) kept.add(new Plugin());
                System.out.println("ready");
                Thread.sleep(600_000);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
