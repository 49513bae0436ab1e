// options: -Xmx2g
// each: linked flat
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/**
 * `Storefront linked|flat FILE` dumps a heap like a server's, of 10 million objects, or -Dscale=N times 100,000. It has
 * three leaks: the listeners, the sessions, which two maps hold, and the audit, which is a LinkedList or an ArrayList.
 */
public class Storefront {
    record Category(String name, List<Product> products) {}
    record Product(long id, String name, Category category, Map<String, String> attributes, double[] prices) {}
    record Line(Product product, int count) {}
    record Session(String id, Long user, List<Line> cart, byte[] token) {}
    record Listener(String topic, byte[] buffer) {}
    record Audit(long time, String text) {}

    static class Catalogue { final Map<Long, Product> products = new HashMap<>(); }
    static class EventBus { final List<Listener> listeners = new ArrayList<>(); }
    static class Sessions {
        final Map<String, Session> byId = new ConcurrentHashMap<>();
        final Map<Long, Session> byUser = new TreeMap<>();
    }
    static class Cache { final Map<String, SoftReference<byte[]>> entries = new LinkedHashMap<>(); }

    static final Catalogue CATALOGUE = new Catalogue();
    static final EventBus BUS = new EventBus();
    static final Cache CACHE = new Cache();
    static final Sessions SESSIONS = new Sessions();
    static List<Audit> audit;
    static final Random RANDOM = new Random(1);
    static long users;

    static class Worker extends Thread {
        final int scale;
        final CountDownLatch ready;

        Worker(int number, int scale, CountDownLatch ready) {
            super("worker-" + number);
            this.scale = scale;
            this.ready = ready;
            setDaemon(true);
        }

        @Override public void run() {
            List<String> batch = new ArrayList<>();
            for (int i = 0; i < 500 * scale; i++) batch.add(getName() + " row " + i);
            ready.countDown();
            while (!batch.isEmpty()) LockSupport.park();
        }
    }

    static void load(int scale) {
        List<Category> categories = new ArrayList<>();
        for (int i = 0; i < 200; i++) categories.add(new Category("category " + i, new ArrayList<>()));
        for (long id = 0; id < 2500L * scale; id++) {
            Category category = categories.get(RANDOM.nextInt(categories.size()));
            Map<String, String> attributes = new HashMap<>();
            attributes.put("colour", "colour " + RANDOM.nextInt(20));
            attributes.put("size", "size " + RANDOM.nextInt(8));
            Product product = new Product(id, "product " + id, category, attributes, new double[4]);
            category.products.add(product);
            CATALOGUE.products.put(id, product);
        }
        for (int i = 0; i < 500 * scale; i++) CACHE.entries.put("page/" + i, new SoftReference<>(new byte[400]));
    }

    static void serve(int requests) {
        for (int i = 0; i < requests; i++, users++) {
            List<Line> cart = new ArrayList<>();
            for (int n = 0; n < 3; n++)
                cart.add(new Line(CATALOGUE.products.get((long) RANDOM.nextInt(CATALOGUE.products.size())), n));
            Session session = new Session(Long.toHexString(RANDOM.nextLong()), users, cart, new byte[32]);
            SESSIONS.byId.put(session.id, session);
            SESSIONS.byUser.put(session.user, session);
            BUS.listeners.add(new Listener("topic " + users, new byte[256]));
            audit.add(new Audit(users, "user " + users + " signed in"));
        }
    }

    public static void main(String[] args) throws Exception {
        int scale = Integer.getInteger("scale", 100);
        audit = args[0].equals("flat") ? new ArrayList<>() : new LinkedList<>();
        load(scale);
        CountDownLatch ready = new CountDownLatch(4);
        for (int i = 0; i < 4; i++) new Worker(i, scale, ready).start();
        ready.await();
        serve(3000 * scale);
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[1], true);
    }
}
