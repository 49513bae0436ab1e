import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;

/** Ends badly, in the way that its argument names. */
public class Ends {
    static final List<byte[]> KEPT = new ArrayList<>();

    static void fill() {
        List<byte[]> rows = new ArrayList<>();
        while (true) rows.add(new byte[1000]);
    }

    static void hang() throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("hanging");
            KEPT.clear();
            while (true) Thread.onSpinWait();
        }));
        for (int i = 0; i < 10_000; i++) KEPT.add(new byte[1000]);
        System.out.println("ready");
        new CountDownLatch(1).await();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "request" -> KEPT.add(new byte[1 << 30]);
            case "array" -> KEPT.add(new byte[Integer.MAX_VALUE]);
            case "direct" -> ByteBuffer.allocateDirect(1 << 30);
            case "wrapped" -> Executors.newSingleThreadExecutor(task -> {
                Thread thread = new Thread(task);
                thread.setDaemon(true);
                return thread;
            }).submit(Ends::fill).get();
            case "thread" -> {
                Thread filler = new Thread(Ends::fill);
                filler.setUncaughtExceptionHandler((thread, error) -> {});
                KEPT.add(null);
                filler.start();
                while (filler.isAlive()) KEPT.set(0, new byte[100]);
                filler.join();
            }
            case "slow" -> { // Another thread allocates several heaps' worth before the error has ended this one.
                Thread churner = new Thread(() -> {
                    KEPT.add(null);
                    for (int i = 0; i < 200_000; i++) KEPT.set(0, new byte[1000]);
                });
                try {
                    fill();
                } finally {
                    churner.start();
                    churner.join();
                }
            }
            default -> hang();
        }
    }
}
