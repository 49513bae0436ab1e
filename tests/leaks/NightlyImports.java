import java.util.ArrayList;
import java.util.List;

/** The leak comes in five bursts, and the run ends long after the last. */
public class NightlyImports {
    static final List<byte[]> IMPORTED = new ArrayList<>();

    static void importRows() {
        for (int row = 0; row < 2_000; row++) IMPORTED.add(new byte[1000]);
    }

    public static void main(String[] args) {
        long work = 0;
        for (int day = 0; day < 5; day++) {
            importRows();
            for (int request = 0; request < 3_000; request++) work += new byte[9000].length;
        }
    }
}
