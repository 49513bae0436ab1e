import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** No leak: a memo over a fixed set of keys still gains an entry now and then, ever more rarely. */
public class FillingMemo {
    static final Map<Integer, byte[]> MEMO = new HashMap<>();

    public static void main(String[] args) {
        Random random = new Random(1);
        long work = 0;
        for (int i = 0; i < 20_000; i++) {
            work += MEMO.computeIfAbsent(random.nextInt(4_000), key -> new byte[4000]).length;
            work += new byte[5000].length;
        }
    }
}
