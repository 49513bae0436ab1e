import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A queue gains five messages for each one taken, so its oldest do leave while it grows. */
public class SlowConsumer {
    static final Queue<byte[]> OUTBOX = new ConcurrentLinkedQueue<>();

    static void send() { OUTBOX.add(new byte[1000]); }

    public static void main(String[] args) {
        long work = 0;
        for (int i = 0; i < 12_500; i++) {
            send();
            if (i % 5 == 0) OUTBOX.poll();
            work += new byte[6000].length;
        }
    }
}
