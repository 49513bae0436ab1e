// options: -Xmn1m
import java.util.concurrent.Semaphore;

/** A thread sleeps through many young collections, wakes between two, and has a new object in its frame at the next. */
public class SleepersKeepLocals {
    static final int ROUNDS = 6;
    static final Semaphore asleep = new Semaphore(0), wake = new Semaphore(0);
    static Object sink;
    static int intact;

    static void sleepWith(int[] numbers) {
        asleep.release();
        wake.acquireUninterruptibly();
        if (numbers.length == 3 && numbers[0] + numbers[1] == numbers[2]) intact++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread sleeper = new Thread(() -> {
            for (int round = 1; round <= ROUNDS; round++) sleepWith(new int[] {round, 40, round + 40});
        });
        sleeper.start();
        for (int round = 0; round < ROUNDS; round++) {
            asleep.acquire();
            for (int i = 0; i < 24_000; i++) sink = new byte[1000];
            wake.release();
        }
        sleeper.join();
        System.out.println(intact); // prints: 6
    }
}
