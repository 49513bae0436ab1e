// since: 21
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;

/** Usage: ParkedLeaks buffers|threads|worker|lost [DUMP_PREFIX]. Dumps its heap halfway and at the end. */
public class ParkedLeaks {
    static final Semaphore STARTED = new Semaphore(0);
    static final SynchronousQueue<byte[]> JOBS = new SynchronousQueue<>();

    static byte[] garbage;

    static void download() {
        byte[] buffer = new byte[20_000];
        STARTED.release();
        LockSupport.park();
        System.out.println(buffer.length);
    }

    static void awaitReply() {
        STARTED.release();
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void work() {
        List<byte[]> done = new ArrayList<>();
        try {
            while (true) done.add(JOBS.take());
        } catch (InterruptedException e) {
            System.out.println(done.size());
        }
    }

    static void start(int count, Runnable task) throws InterruptedException {
        for (int i = 0; i < count; i++) Thread.startVirtualThread(task);
        STARTED.acquire(count);
    }

    public static void main(String[] args) throws Exception {
        Thread worker = Thread.startVirtualThread(ParkedLeaks::work);
        for (int round = 1; round <= 400; round++) {
            switch (args[0]) {
                case "threads" -> start(100, ParkedLeaks::awaitReply);
                case "worker" -> JOBS.put(new byte[40_000]);
                default -> start(2, ParkedLeaks::download);
            }
            for (int i = 0; i < 20; i++) garbage = new byte[8000];
            if (round % 200 != 0) continue;
            while (worker.getState() != Thread.State.WAITING) Thread.sleep(1);
            if (args.length > 1)
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                        .dumpHeap(args[1] + round + ".hprof", round == 200);
        }
    }
}
