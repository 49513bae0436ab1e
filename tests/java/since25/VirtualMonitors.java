// since: 25
// options: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
// also: withdrawn exits
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

// There are two carriers, so it hangs if a thread that waits keeps one.
public class VirtualMonitors {
    interface Body {
        void run(int number) throws Exception;
    }

    static List<Thread> start(Thread.Builder builder, int count, Body body) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int number = i;
            threads.add(builder.start(() -> {
                try {
                    body.run(number);
                } catch (Throwable e) {
                    e.printStackTrace(System.out);
                }
            }));
        }
        return threads;
    }

    static List<Thread> start(int count, Body body) {
        return start(Thread.ofVirtual(), count, body);
    }

    static void await(List<Thread> threads, Thread.State state) throws InterruptedException {
        for (Thread thread : threads) while (thread.getState() != state) Thread.sleep(1);
    }

    static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) thread.join();
    }

    static int count;

    static synchronized void countSlowly() {
        int before = count;
        synchronized (VirtualMonitors.class) {
            Thread.yield();
        }
        count = before + (Thread.holdsLock(VirtualMonitors.class) ? 1 : 0);
    }

    static class Buffer {
        final ArrayDeque<Integer> items = new ArrayDeque<>();

        synchronized void put(int item) throws InterruptedException {
            while (items.size() == 2) wait();
            items.add(item);
            notifyAll();
        }

        synchronized int take() throws InterruptedException {
            while (items.isEmpty()) wait(1);
            notifyAll();
            return items.remove();
        }
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        List<Thread> threads;
        synchronized (lock) {
            threads = start(500, n -> {
                synchronized (lock) {
                    count++;
                    lock.wait();
                    count++;
                }
            });
            await(threads, Thread.State.BLOCKED);
            System.gc();
        }
        await(threads, Thread.State.WAITING);
        System.out.println(count + " " + threads.get(0).getStackTrace()[0].getMethodName()); // prints: 500 wait0
        synchronized (lock) {
            lock.notify();
            System.out.println(threads.stream().filter(t -> t.getState() == Thread.State.BLOCKED).count()); // prints: 1
            lock.notifyAll();
        }
        join(threads);
        System.out.println(count); // prints: 1000

        Object[] locks = new Object[1000];
        java.util.Arrays.setAll(locks, i -> new Object());
        threads = start(locks.length, n -> {
            synchronized (locks[n]) {
                locks[n].wait();
            }
        });
        await(threads, Thread.State.WAITING);
        for (int i = 0; i < locks.length; i++) {
            synchronized (locks[i]) {
                locks[i].notify();
            }
            threads.get(i).join();
        }

        count = 0;
        Body counter = n -> {
            for (int i = 0; i < 100; i++) countSlowly();
        };
        threads = start(20, counter);
        join(start(Thread.ofPlatform(), 2, counter));
        join(threads);
        System.out.println(count); // prints: 2200

        Buffer buffer = new Buffer();
        int[] sums = new int[4];
        Body trader = n -> {
            for (int i = 0; i < 300; i++) {
                if (n % 2 == 0) buffer.put(i);
                else {
                    int item = buffer.take();
                    synchronized (sums) {
                        sums[0] += item;
                    }
                }
            }
        };
        threads = start(8, trader);
        join(start(Thread.ofPlatform(), 2, trader));
        join(threads);
        System.out.println(sums[0]); // prints: 224250

        threads = start(1, n -> {
            synchronized (lock) {
                lock.wait(2);
                try {
                    lock.wait();
                } catch (InterruptedException e) {
                    System.out.println(Thread.holdsLock(lock) + " " + Thread.interrupted()); // prints: true false
                }
            }
            try {
                lock.wait();
            } catch (IllegalMonitorStateException e) {
                System.out.println(e.getMessage()); // prints: current thread is not owner
            }
        });
        await(threads, Thread.State.WAITING);
        synchronized (lock) {
            threads.get(0).interrupt();
            await(threads, Thread.State.BLOCKED);
        }
        join(threads);
    }
}
