import java.util.HashSet;
import java.util.Set;

/** More than half of the run is a start-up that leaks nothing. The leak begins when the work does. */
public class LateStart {
    static final Set<String> SEEN = new HashSet<>();

    static long warmUp() {
        long work = 0;
        for (int i = 0; i < 10_000; i++) work += new byte[10_000].length;
        return work;
    }

    static void remember(int id) { SEEN.add("a".repeat(800).concat(Integer.toString(id))); }

    public static void main(String[] args) {
        long work = warmUp();
        for (int id = 0; id < 8_000; id++) {
            remember(id);
            work += new byte[7000].length;
        }
    }
}
