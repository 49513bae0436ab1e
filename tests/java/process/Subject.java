// helper: the scripts of this folder run it
import java.io.RandomAccessFile;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;

/** What the scripts in this folder run. The first argument chooses what it does. */
public class Subject {
    static void lockBoth(String name, Object first, Object second, CountDownLatch bothHoldOne) {
        Thread thread = new Thread(() -> {
            synchronized (first) {
                bothHoldOne.countDown();
                while (bothHoldOne.getCount() > 0) Thread.yield();
                synchronized (second) {
                    System.out.println("no deadlock");
                }
            }
        }, name);
        thread.start();
    }

    static void deadlock() throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
        Object a = new Object(), b = new int[0];
        CountDownLatch latch = new CountDownLatch(2);
        lockBoth("left\033[2J", a, b, latch);
        lockBoth("right", b, a, latch);
        while (Thread.getAllStackTraces().keySet().stream().filter(t -> t.getState() == Thread.State.BLOCKED).count() < 2)
            Thread.yield();
        System.out.println("ready");
        Thread.sleep(Long.MAX_VALUE);
    }

    static void crash() throws Exception {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field field = type.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        type.getMethod("putInt", long.class, int.class).invoke(field.get(null), 16L, 0);
    }

    static void readTruncated() throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1);
            file.setLength(0);
            new java.util.zip.Adler32().update(buffer); // In native code.
        }
    }

    static void startHugeThread() throws InterruptedException {
        try {
            new Thread(null, () -> {}, "huge", 1L << 60).start();
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
        }
        Thread next = new Thread(() -> System.out.println("the next one runs"));
        next.start();
        next.join();
    }

    static void fillHeap() {
        List<long[]> all = new ArrayList<>();
        while (true) all.add(new long[1000]);
    }

    static void printHashesAndDropKeys() {
        System.out.println(new Object().hashCode() + " " + Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9));
        WeakHashMap<Object, String> map = new WeakHashMap<>(); // Keeps the Reference Handler busy.
        for (int i = 0; i < 3000; i++) map.put(new Object(), "value");
    }

    static Object[] chain;

    static void stayFull() throws InterruptedException {
        byte[] ready = "ready\n".getBytes();
        System.out.write(ready, ready.length - 1, 1); // Links, while there is room, what is needed later.
        java.util.concurrent.locks.LockSupport.parkNanos(1);
        try {
            while (true) chain = new Object[] {chain};
        } catch (OutOfMemoryError e) {
            System.out.write(ready, 0, ready.length);
            while (true) java.util.concurrent.locks.LockSupport.parkNanos(Long.MAX_VALUE);
        }
    }

    public static void main(String[] args) throws Exception {
        Runtime runtime = Runtime.getRuntime();
        switch (args[0]) {
            case "deadlock" -> deadlock();
            case "crash" -> crash();
            case "truncated" -> readTruncated();
            case "huge-thread" -> startHugeThread();
            case "fill" -> fillHeap();
            case "stay-full" -> stayFull();
            case "collect" -> System.gc();
            case "property" -> System.out.println(System.getProperty(args[1]));
            case "limits" -> System.out.println((runtime.maxMemory() >> 20) + " " + runtime.availableProcessors());
            case "open" -> String.class.getDeclaredField("value").setAccessible(true);
            case "hashes" -> printHashesAndDropKeys();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
