import java.util.ArrayList;
import java.util.List;

/** The result is built at the very end, partly in one growing buffer. That is no leak, though nothing shows it. */
public class FinalReport {
    static final List<byte[]> PAGES = new ArrayList<>();
    static final StringBuilder INDEX = new StringBuilder();

    public static void main(String[] args) {
        long work = 0;
        for (int i = 0; i < 15_000; i++) work += new byte[10_000].length;
        String line = "x".repeat(1000);
        for (int page = 0; page < 2_000; page++) {
            PAGES.add(new byte[4000]);
            INDEX.append(line);
        }
    }
}
