import java.util.*;

/** No leak: sessions of many sizes arrive in waves and expire. */
public class ExpiringSessions {
    static volatile Object scratch;

    static final Map<Integer, byte[]> SESSIONS = new LinkedHashMap<>();

    public static void main(String[] args) {
        Random random = new Random(3);
        for (int i = 0; i < 10_000; i++) scratch = new byte[5000];
        for (int tick = 0, next = 0; tick < 4_000; tick++) {
            for (int n = 0; n < 10 + 8 * Math.sin(tick / 100.0); n++) SESSIONS.put(tick * 100 + n, new byte[200 + random.nextInt(3000)]);
            for (Iterator<Integer> ids = SESSIONS.keySet().iterator(); ids.hasNext() && ids.next() / 100 < tick - 400; ) ids.remove();
        }
    }
}
