// since: 21
// options: --enable-preview -Djdk.virtualThreadScheduler.parallelism=2
// also: withdrawn exits
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreads {
    static final ScopedValue<Integer> NUMBER = ScopedValue.newInstance();
    static final ThreadLocal<Integer> LOCAL = new ThreadLocal<>();
    static final AtomicInteger wrong = new AtomicInteger();

    interface Body {
        void run(int number) throws Exception;
    }

    static List<Thread> start(int count, Body body) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int number = i;
            threads.add(Thread.startVirtualThread(() -> {
                try {
                    body.run(number);
                } catch (Throwable e) {
                    e.printStackTrace(System.out);
                }
            }));
        }
        return threads;
    }

    static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) thread.join();
    }

    static void check(boolean holds) {
        if (!holds) wrong.incrementAndGet();
    }

    static long yielding(long value) {
        Thread.yield();
        return value;
    }

    // Values of every type lie in locals and on the operand stack, at many depths.
    static long keep(int depth, long wide, double real, float small, String text, Object nothing) {
        int[] array = {depth};
        long below = depth == 0 ? 0 : keep(depth - 1, wide * -31, real / 3, small + 1, text + depth, null);
        long sum = wide + (long) (real * 1e6 + yielding(depth)) + below;
        return sum + array[0] + (long) small + text.hashCode() + (nothing == null ? 1 : 2);
    }

    // Hardly any two of its stacks stop at the same instructions.
    static int branch(int n) {
        return n < 2 ? (int) yielding(n) : branch(n - 1) + branch(n - 2);
    }

    static int deepest;

    static void overflow(int depth) {
        deepest = depth;
        try {
            overflow(depth + 1);
        } catch (StackOverflowError e) {
            if (deepest - depth < 100) throw e;
            Thread.yield();
        }
    }

    static class Slow {
        static final boolean SAME_CARRIER;

        static {
            String before = Thread.currentThread().toString();
            LockSupport.parkNanos(1_000_000);
            SAME_CARRIER = before.equals(Thread.currentThread().toString());
        }
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch parked = new CountDownLatch(3000), go = new CountDownLatch(1);
        List<Thread> many = start(3000, number -> {
            Thread self = Thread.currentThread();
            LOCAL.set(number);
            ScopedValue.where(NUMBER, number).call(() -> {
                check(NUMBER.get() == number);
                parked.countDown();
                go.await();
                check(NUMBER.get() == number && LOCAL.get() == number && Thread.currentThread() == self);
                return null;
            });
        });
        parked.await();
        System.out.println(ManagementFactory.getThreadMXBean().getPeakThreadCount() < 20); // prints: true
        System.gc();
        go.countDown();
        join(many);
        System.out.println(wrong); // prints: 0

        long[] expected = new long[40];
        for (int i = 0; i < expected.length; i++) expected[i] = keep(i, Long.MIN_VALUE + i, -i, i, "text", args);
        join(start(400, n -> {
            int i = n % expected.length;
            check(keep(i, Long.MIN_VALUE + i, -i, i, "text", args) == expected[i]);
        }));
        System.out.println(wrong); // prints: 0

        join(start(2, n -> System.out.println(branch(18)))); // prints: 2584
        // prints: 2584

        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        join(start(2, n -> {
            for (int i = 0; i < 5000; i++) {
                if (n == 0) queue.put(i);
                else check(queue.take() == i);
            }
        }));
        System.out.println(wrong); // prints: 0

        join(start(1, n -> overflow(0)));
        System.out.println(deepest > 1000); // prints: true

        join(start(1, n -> System.out.println(Slow.SAME_CARRIER))); // prints: true

        List<Thread> sleeper = start(1, n -> {
            try {
                Thread.sleep(600_000);
            } catch (InterruptedException e) {
                System.out.println("interrupted " + Thread.interrupted()); // prints: interrupted false
            }
        });
        while (sleeper.get(0).getState() != Thread.State.TIMED_WAITING) Thread.sleep(1);
        sleeper.get(0).interrupt();
        join(sleeper);
    }
}
