// After a large load, only the last tenth of the requests meet failures, which are kept: little beside the table.
import java.util.*;

public class FailuresAtTheEnd {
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

    public static void main(String[] args) {
        for (int i = 0; i < 500_000; i++) TABLE.put(i, new byte[64]);
        for (int i = 0; i < 100_000; i++) serve(i > 90_000 && i % 3 == 0);
    }
}
