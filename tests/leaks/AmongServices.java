import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One registry holds a larger start-up table, a bounded cache and the one service that leaks. */
public class AmongServices {
    static final class Atlas {
        final int[][] tiles = new int[3_000][1024];
    }

    static final class Recent {
        final Deque<byte[]> pages = new ArrayDeque<>();

        void visit() {
            pages.addLast(new byte[8000]);
            if (pages.size() > 500) pages.removeFirst();
        }
    }

    static final class Metrics {
        final List<double[]> readings = new ArrayList<>();

        void measure() { readings.add(new double[64]); }
    }

    static final Map<String, Object> SERVICES = new HashMap<>();

    public static void main(String[] args) {
        SERVICES.putAll(Map.of("atlas", new Atlas(), "recent", new Recent(), "metrics", new Metrics()));
        for (int i = 0; i < 10_000; i++) {
            ((Recent) SERVICES.get("recent")).visit();
            ((Metrics) SERVICES.get("metrics")).measure();
        }
    }
}
