import java.util.ArrayList;
import java.util.List;

/** Two variables of main have the same type. One is a large table; the other leaks a thousandth of what is allocated. */
public class TwoLocals {
    static byte[] receipt() { return new byte[1000]; }

    public static void main(String[] args) {
        List<byte[]> table = new ArrayList<>(), receipts = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) table.add(new byte[1000]);
        long work = 0;
        for (int i = 0; i < 300_000; i++) {
            work += new byte[10_000].length;
            if (i % 100 == 0) receipts.add(receipt());
        }
    }
}
