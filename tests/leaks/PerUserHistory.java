import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The number of users is fixed, and each one's history grows. */
public class PerUserHistory {
    static final class User {
        final List<byte[]> history = new ArrayList<>();

        void click() { history.add(new byte[600]); }
    }

    static final Map<Integer, User> USERS = new HashMap<>();

    public static void main(String[] args) {
        long work = 0;
        for (int i = 0; i < 15_000; i++) {
            USERS.computeIfAbsent(i * 31 % 60, id -> new User()).click();
            work += new byte[5000].length;
        }
    }
}
