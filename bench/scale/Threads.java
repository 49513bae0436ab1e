// each: 200 2000
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.LongAdder;

/** Runs so many threads at once. They allocate, and wait for each other ten times. */
public class Threads {
    public static void main(String[] args) throws InterruptedException {
        int count = Integer.parseInt(args[0]);
        Phaser rounds = new Phaser(count);
        LongAdder total = new LongAdder();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++)
            threads.add(new Thread(() -> {
                for (int round = 0; round < 10; round++) {
                    List<String> words = new ArrayList<>();
                    for (int j = 0; j < 200; j++) words.add("word " + j);
                    rounds.arriveAndAwaitAdvance();
                    total.add(words.size());
                }
            }));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        System.out.println(total);
    }
}
