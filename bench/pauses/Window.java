// options: -Xms512m -Xmx512m -Xmn64m -Xlog:gc
import java.util.ArrayDeque;
import java.util.Random;

/** A sliding window of messages of mixed sizes, all of which live equally long. */
public class Window {
    record Message(int id, byte[] body) {}

    public static void main(String[] args) {
        ArrayDeque<Message> window = new ArrayDeque<>();
        Random random = new Random(4);
        long bytes = 0;
        for (int id = 0; id < 5_000_000; id++) {
            int kind = random.nextInt(1000);
            window.add(new Message(id, new byte[kind == 0 ? 65_536 : kind < 50 ? 2_048 : 16 + random.nextInt(200)]));
            if (window.size() > 200_000) bytes += window.remove().body.length;
        }
        System.out.println(bytes);
    }
}
