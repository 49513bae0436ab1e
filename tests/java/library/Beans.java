// The beans find locks and deadlocks, and count time, allocation and collections.
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

public class Beans {
    static final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    static Object held;

    static void show(Object value) { System.out.println(value); }

    static Thread start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Object monitor = new Object();
        Lock lock = new ReentrantLock();
        Phaser bothHold = new Phaser(2);
        // Any thread may release this one, so its owner's wait for it is no deadlock.
        var gate = new java.util.concurrent.locks.AbstractQueuedSynchronizer() {
            protected boolean tryAcquire(int unused) { setExclusiveOwnerThread(Thread.currentThread()); return getState() > 0; }
            protected boolean tryRelease(int unused) { setState(1); return true; }
        };
        Thread waiting = start("waiting", () -> gate.acquire(1));
        while (waiting.getState() != Thread.State.WAITING) Thread.sleep(1);
        show(threads.findDeadlockedThreads()); // prints: null
        gate.release(1);
        waiting.join();
        Thread first = start("first", () -> { synchronized (monitor) { bothHold.arriveAndAwaitAdvance(); lock.lock(); } });
        Thread second = start("second", () -> { lock.lock(); bothHold.arriveAndAwaitAdvance(); synchronized (monitor) {} });
        while (threads.findDeadlockedThreads() == null) Thread.sleep(1);
        show(threads.findDeadlockedThreads().length + " " + threads.findMonitorDeadlockedThreads()); // prints: 2 null
        ThreadInfo[] infos = threads.getThreadInfo(new long[] {first.getId(), second.getId(), 1 << 30}, true, true);
        show(infos[0].getThreadState() + " for " + infos[0].getLockOwnerName() + ", " + infos[0].getLockedMonitors().length); // prints: WAITING for second, 1
        show(infos[1].getThreadState() + " for " + infos[1].getLockOwnerName() + ", " + infos[1].getLockedSynchronizers().length); // prints: BLOCKED for first, 1
        show(infos[0].getLockedMonitors()[0].getLockedStackFrame().getClassName()); // prints: Beans
        show(infos[1].getLockInfo().getIdentityHashCode() == monitor.hashCode()); // prints: true
        show(infos[2] + " " + threads.getThreadInfo(first.getId(), 2).getStackTrace().length); // prints: null 2
        try {
            threads.getThreadInfo(new long[] {0}, true, true);
        } catch (IllegalArgumentException e) {
            show("ids start at 1"); // prints: ids start at 1
        }
        show(threads.dumpAllThreads(false, false).length == threads.getThreadCount()); // prints: true
        show(threads.getCurrentThreadCpuTime() > threads.getThreadCpuTime(first.getId())); // prints: true

        var extended = (com.sun.management.ThreadMXBean) threads;
        long before = extended.getCurrentThreadAllocatedBytes();
        held = new byte[1_000_000];
        show((extended.getCurrentThreadAllocatedBytes() - before) / 100_000); // prints: 10

        var notified = new CompletableFuture<String>();
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans())
            ((NotificationEmitter) collector).addNotificationListener((notification, unused) -> {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()")) notified.complete(info.getGcAction());
            }, null, null);
        System.gc();
        show(notified.get()); // prints: end of major GC

        // A listener that falls behind still hears of every collection, in order.
        var mayListen = new CompletableFuture<Void>();
        var heard = new LinkedBlockingQueue<Long>();
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans())
            ((NotificationEmitter) collector).addNotificationListener((notification, unused) -> {
                mayListen.join();
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()")) heard.add(info.getGcInfo().getId());
            }, null, null);
        for (int i = 0; i < 5; i++) System.gc();
        mayListen.complete(null);
        List<Long> ids = List.of(heard.take(), heard.take(), heard.take(), heard.take(), heard.take());
        show(ids.equals(new ArrayList<>(new TreeSet<>(ids)))); // prints: true
        show(ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class).stream()
                .anyMatch(c -> c.getLastGcInfo() != null && c.getLastGcInfo().getId() <= c.getCollectionCount())); // prints: true
        show(ManagementFactory.getMemoryPoolMXBeans().stream()
                .allMatch(p -> p.getUsage().getUsed() <= p.getPeakUsage().getUsed())); // prints: true
        show(ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-Xmx64m")); // prints: true
    }
}
