import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A shop with a large catalogue, which is no leak, and sessions that stay subscribed after they end, which is one. */
public class Shop {
    interface PriceListener {
        void priceChanged(String product);
    }

    static class Catalogue {
        final Map<String, Integer> prices = new HashMap<>();
        final List<PriceListener> listeners = new ArrayList<>();
    }

    static class Session implements PriceListener {
        final byte[] page = new byte[4096];
        final List<String> basket = new ArrayList<>();

        int checkOut() {
            int total = 0;
            for (String product : basket) total += CATALOGUE.prices.get(product);
            basket.clear();
            return total; // The session is over, but the catalogue still lists it.
        }

        @Override
        public void priceChanged(String product) {
            basket.remove(product);
        }
    }

    static final Catalogue CATALOGUE = new Catalogue();

    public static void main(String[] args) {
        for (int i = 0; i < 10_000; i++) CATALOGUE.prices.put("product-" + i, 1 + i % 50);
        long takings = 0;
        for (int visitor = 0; visitor < 8_000; visitor++) {
            Session session = new Session();
            CATALOGUE.listeners.add(session);
            for (int i = 0; i < 20; i++) session.basket.add("product-" + (visitor * 7 + i) % 10_000);
            takings += session.checkOut();
        }
        System.out.println("Takings: " + takings);
    }
}
