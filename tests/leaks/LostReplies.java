import java.util.HashMap;
import java.util.Map;

/** One request in twenty never gets its reply, and so stays among the many that are only waiting for theirs. */
public class LostReplies {
    static final Map<Integer, byte[]> WAITING = new HashMap<>();

    static void send(int id) { WAITING.put(id, new byte[1000]); }

    public static void main(String[] args) {
        for (int id = 0; id < 100_000; id++) {
            send(id);
            if (id % 20 != 0) WAITING.remove(id - 4_000);
        }
    }
}
