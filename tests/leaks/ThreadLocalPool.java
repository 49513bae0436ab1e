import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Each request leaves its trace in a thread local that nobody clears, on four pooled threads. */
public class ThreadLocalPool {
    static final class Context {
        final List<byte[]> traces = new ArrayList<>();
    }

    static final ThreadLocal<Context> CONTEXT = ThreadLocal.withInitial(Context::new);

    static void trace() { CONTEXT.get().traces.add(new byte[2000]); }

    static int serve() {
        trace();
        return new byte[12_000].length;
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4, task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
        for (int i = 0; i < 4_000; i++) pool.submit(ThreadLocalPool::serve).get();
    }
}
