// since: 21
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;

/** The cost of virtual threads. Prints NAME|NANOSECONDS for each operation, as Micro does. */
public class VirtualThreads {
    interface Player {
        void play(int side) throws InterruptedException;
    }

    static volatile int turn;

    static void startAndEnd(int count) throws InterruptedException {
        for (int started = 0; started < count; started += 1000) {
            CountDownLatch ended = new CountDownLatch(1000);
            for (int i = 0; i < 1000; i++) Thread.startVirtualThread(ended::countDown);
            ended.await();
        }
    }

    static void playBothSides(Thread[] sides, Player player) throws InterruptedException {
        for (int i = 0; i < 2; i++) {
            int side = i;
            sides[i] = Thread.ofVirtual().unstarted(() -> {
                try {
                    player.play(side);
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            });
        }
        for (Thread side : sides) side.start();
        for (Thread side : sides) side.join();
    }

    static void parkInTurn(int count) throws InterruptedException {
        Thread[] sides = new Thread[2];
        playBothSides(sides, side -> {
            for (int i = 0; i < count / 2; i++) {
                while (turn != side) LockSupport.park();
                turn = 1 - side;
                LockSupport.unpark(sides[1 - side]);
            }
        });
    }

    static void passThroughQueue(int count) throws InterruptedException {
        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        playBothSides(new Thread[2], side -> {
            for (int i = 0; i < count; i++) {
                if (side == 0) queue.put(i);
                else queue.take();
            }
        });
    }

    public static void main(String[] args) throws Exception {
        Micro.time("virtual thread start and end", 300_000, VirtualThreads::startAndEnd);
        Micro.time("virtual hand-off by park", 300_000, VirtualThreads::parkInTurn);
        Micro.time("virtual hand-off by queue", 300_000, VirtualThreads::passThroughQueue);
    }
}
