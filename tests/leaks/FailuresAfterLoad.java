// After a large load, one request in twenty fails from halfway on, and is kept. The same line makes all the requests.
import java.util.*;

public class FailuresAfterLoad {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static final Map<Integer, byte[]> TABLE = new HashMap<>();
    static final Deque<byte[]> FAILED = new ArrayDeque<>();
    static volatile Object scratch;

    static void serve(boolean fails) {
        byte[] request = new byte[1000];
        scratch = request;
        if (fails) FAILED.add(request);
        if (FIXED && FAILED.size() > 100) FAILED.remove();
    }

    static void run(int failingFrom, int oneIn) {
        for (int i = 0; i < 500_000; i++) TABLE.put(i, new byte[64]);
        for (int i = 0; i < 100_000; i++) serve(i > failingFrom && i % oneIn == 0);
    }

    public static void main(String[] args) { run(50_000, 20); }
}
