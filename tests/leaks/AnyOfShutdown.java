import java.util.concurrent.*;

/** Every request waits for its reply or for shutdown, and stays on the future that never completes. */
public class AnyOfShutdown {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final CompletableFuture<Void> SHUTDOWN = new CompletableFuture<>();

    static void request() {
        byte[] context = new byte[500];
        CompletableFuture<Void> reply = new CompletableFuture<>();
        (FIXED ? reply : SHUTDOWN).thenRun(() -> context[0]++);
        reply.complete(null);
        scratch = new byte[3000];
    }

    public static void main(String[] args) {
        for (int i = 0; i < 15_000; i++) request();
    }
}
