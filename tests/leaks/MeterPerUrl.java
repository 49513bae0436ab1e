import java.util.*;
import java.util.concurrent.*;

/** A metrics registry is tagged with the whole URL, so every request makes a meter. */
public class MeterPerUrl {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    record Tag(String key, String value) {}
    record Id(String name, List<Tag> tags) {}

    static final class Meter {
        final long[] buckets = new long[64];
    }

    static final class Registry {
        final Map<Id, Meter> meters = new ConcurrentHashMap<>();

        void time(String url) {
            meters.computeIfAbsent(new Id("http.requests", List.of(new Tag("uri", url))), id -> new Meter()).buckets[0]++;
        }
    }

    static final Registry REGISTRY = new Registry();

    public static void main(String[] args) {
        for (int order = 0; order < 10_000; order++) {
            REGISTRY.time(FIXED ? "/orders/{id}" : "/orders/" + order);
            scratch = new byte[6000];
        }
    }
}
