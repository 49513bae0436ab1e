import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Threads, locks and atomics: tellers take batches of transfers from a queue and apply them to shared accounts. */
public class Bank {
    static final class Account {
        private long balance;

        synchronized void add(long amount) { balance += amount; }

        synchronized long balance() { return balance; }
    }

    record Transfer(int from, int to, int amount) {}

    static final Map<Integer, Account> ACCOUNTS = new ConcurrentHashMap<>();
    static final BlockingQueue<List<Transfer>> QUEUE = new ArrayBlockingQueue<>(64);
    static final AtomicLong MOVED = new AtomicLong();

    static Account account(int number) { return ACCOUNTS.computeIfAbsent(number, key -> new Account()); }

    static void serve() {
        try {
            for (List<Transfer> batch; !(batch = QUEUE.take()).isEmpty();) {
                for (Transfer transfer : batch) {
                    account(transfer.from()).add(-transfer.amount());
                    account(transfer.to()).add(transfer.amount());
                    MOVED.addAndGet(transfer.amount());
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        List<Thread> tellers = List.of(new Thread(Bank::serve), new Thread(Bank::serve), new Thread(Bank::serve));
        tellers.forEach(Thread::start);
        Random random = new Random(9);
        for (int i = 0; i < 65_000; i++) {
            List<Transfer> batch = new ArrayList<>();
            for (int j = 0; j < 50; j++) batch.add(new Transfer(random.nextInt(1000), random.nextInt(1000), j));
            QUEUE.put(batch);
        }
        for (int i = 0; i < tellers.size(); i++) QUEUE.put(List.of());
        for (Thread teller : tellers) teller.join();
        System.out.println(MOVED + " " + account(0).balance() + " " + account(999).balance());
    }
}
