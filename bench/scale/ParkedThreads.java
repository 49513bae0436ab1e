// since: 21
// each: 1000000
import java.util.concurrent.CountDownLatch;

/** Parks so many virtual threads, and lets them end. */
public class ParkedThreads {
    static CountDownLatch park(int count, CountDownLatch go) throws InterruptedException {
        CountDownLatch parked = new CountDownLatch(count), ended = new CountDownLatch(count);
        for (int i = 0; i < count; i++)
            Thread.startVirtualThread(() -> {
                parked.countDown();
                try {
                    go.await();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
                ended.countDown();
            });
        parked.await();
        return ended;
    }

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch go = new CountDownLatch(1), ended = park(Integer.parseInt(args[0]), go);
        go.countDown();
        ended.await();
    }
}
