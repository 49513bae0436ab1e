import java.util.ArrayList;
import java.util.List;

/** One sweep near the end takes two jobs in five. The list is then no larger than it was, but nothing bounds it. */
public class SweptOnce {
    static final List<byte[]> FINISHED = new ArrayList<>();

    public static void main(String[] args) {
        for (int job = 0; job < 15_000; job++) {
            byte[] log = new byte[1000];
            log[0] = (byte) (job % 5);
            FINISHED.add(log);
            if (job == 14_000) FINISHED.removeIf(each -> each[0] < 2);
        }
    }
}
