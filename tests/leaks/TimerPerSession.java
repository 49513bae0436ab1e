import java.util.*;

/** Each session has a Timer with a heartbeat, and closing it cancels only the task. */
public class TimerPerSession {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final List<Timer> ALL = new ArrayList<>();

    static final class Session {
        final Timer timer = new Timer(true);

        void close() {
            if (FIXED) timer.cancel(); else ALL.add(timer);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 200; i++) {
            Session session = new Session();
            for (int request = 0; request < 50; request++) scratch = new byte[5000];
            session.close();
        }
    }
}
