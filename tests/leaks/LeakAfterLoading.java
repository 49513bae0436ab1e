import java.util.*;

/** Loads so many small objects that checkpoints are dear, and then keeps the body of every third request. */
public class LeakAfterLoading {
    static final Map<Integer, byte[]> TABLE = new HashMap<>();
    static final List<byte[]> FAILED = new ArrayList<>();
    static volatile byte[] body, reply;

    public static void main(String[] args) {
        for (int key = 0; key < 500_000; key++) TABLE.put(key, new byte[24]);
        for (int request = 0; request < 30_000; request++) {
            body = new byte[300];
            reply = new byte[600];
            if (request % 3 == 0) FAILED.add(body);
        }
    }
}
