import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Passes messages between threads through blocking queues, and farms small tasks out to a pool. */
public class Pipeline {
    record Message(int id, String body) { }

    public static void main(String[] args) throws Exception {
        BlockingQueue<Message> first = new ArrayBlockingQueue<>(256), second = new LinkedBlockingQueue<>(256);
        int count = 600_000;
        LongAdder total = new LongAdder();
        ExecutorService pool = Executors.newFixedThreadPool(3);
        Future<?> middle = pool.submit(() -> {
            for (int i = 0; i < count; i++) {
                Message message = first.take();
                second.put(new Message(message.id(), message.body().toUpperCase(Locale.ROOT)));
            }
            return null;
        });
        Future<?> last = pool.submit(() -> {
            for (int i = 0; i < count; i++) total.add(second.take().body().hashCode() & 0xff);
            return null;
        });
        for (int i = 0; i < count; i++) first.put(new Message(i, "m" + i % 1000));
        middle.get();
        last.get();
        for (int round = 0; round < 200; round++) {
            List<CompletableFuture<Integer>> futures = new ArrayList<>();
            for (int i = 0; i < 500; i++) {
                int n = i;
                futures.add(CompletableFuture.supplyAsync(() -> n * n, pool).thenApply(square -> square % 7));
            }
            for (CompletableFuture<Integer> future : futures) total.add(future.join());
        }
        pool.shutdown();
        System.out.println(total);
    }
}
