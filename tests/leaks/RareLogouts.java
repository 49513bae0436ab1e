import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Sessions end only by a logout, which is rare. Old ones do die, as in a cache, but the map grows in spite of that. */
public class RareLogouts {
    static final Map<Integer, byte[]> SESSIONS = new HashMap<>();

    public static void main(String[] args) {
        Random random = new Random(1);
        for (int user = 1; user <= 5_000; user++) {
            SESSIONS.put(user, new byte[3000]);
            if (user % 10 == 0) SESSIONS.remove(random.nextInt(user));
        }
    }
}
