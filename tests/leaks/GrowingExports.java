import java.util.ArrayList;
import java.util.List;

/** Each export is emptied after use, but the cursor never advances, so each has more rows than the last. */
public class GrowingExports {
    static final boolean FIXED = Boolean.getBoolean("fixed");

    static final List<byte[]> ROWS = new ArrayList<>();
    static byte[] line;

    public static void main(String[] args) {
        for (int export = 1; export <= 12; export++) {
            ROWS.clear();
            for (int row = 0; row < (FIXED ? 12_000 : 2_000 * export); row++) {
                ROWS.add(new byte[1000]);
                line = new byte[3000];
            }
        }
    }
}
