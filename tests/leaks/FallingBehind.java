import java.util.ArrayDeque;
import java.util.Queue;

/** A consumer takes three messages of every five, so the queue grows although all its old messages are gone. */
public class FallingBehind {
    static final Queue<byte[]> BACKLOG = new ArrayDeque<>();

    static void produce() { BACKLOG.add(new byte[1000]); }

    public static void main(String[] args) {
        for (int i = 0; i < 150_000; i++) {
            produce();
            if (i % 5 < 3) BACKLOG.poll();
        }
    }
}
