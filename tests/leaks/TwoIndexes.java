import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Every order is in two collections, so emptying either one frees almost nothing. */
public class TwoIndexes {
    record Order(int id, long[] lines) {}

    static final Map<Integer, Order> BY_ID = new HashMap<>();
    static final List<Order> BY_TIME = new ArrayList<>();

    static Order read(int id) { return new Order(id, new long[125]); }

    public static void main(String[] args) {
        long work = 0;
        for (int id = 0; id < 10_000; id++) {
            Order order = read(id);
            BY_ID.put(id, order);
            BY_TIME.add(order);
            work += new byte[8000].length;
        }
    }
}
