import java.util.ArrayList;
import java.util.List;

/** Runs out of memory. The error unwinds the only frame that holds the cause. */
public class UntilFull {
    static final class Batch {
        final List<byte[]> rows = new ArrayList<>();

        void fetch() { rows.add(new byte[10_000]); }
    }

    static void load() {
        Batch batch = new Batch();
        while (true) batch.fetch();
    }

    public static void main(String[] args) { load(); }
}
