import java.util.*;

/** Orders are taken out of a set after their hash has changed, so they are not found. */
public class MutatedKeys {
    static final boolean FIXED = Boolean.getBoolean("fixed");

    static final class Order {
        final long[] lines = new long[120];
        final int id;
        int status;

        Order(int id) { this.id = id; }

        @Override public int hashCode() { return FIXED ? id : 31 * id + status; }
        @Override public boolean equals(Object other) { return other instanceof Order order && order.id == id; }
    }

    static final class Book {
        final Set<Order> open = Collections.synchronizedSet(new LinkedHashSet<>());
    }

    public static void main(String[] args) {
        Book book = new Book();
        for (int id = 0; id < 50_000; id++) {
            Order order = new Order(id);
            book.open.add(order);
            if (id % 10 == 0) order.status = 1;
            book.open.remove(order);
        }
    }
}
