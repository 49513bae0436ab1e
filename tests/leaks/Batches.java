import java.util.ArrayList;
import java.util.List;

/** No leak: rows gather in a batch that is emptied when it is full, and the run ends just before that. */
public class Batches {
    static final List<byte[]> BATCH = new ArrayList<>();

    public static void main(String[] args) {
        for (int i = 0; i < 59_000; i++) {
            BATCH.add(new byte[1000]);
            if (BATCH.size() == 20_000) BATCH.clear();
            if (i % 9_000 == 0) System.gc(); // Stands for the full collections of a long run.
        }
    }
}
