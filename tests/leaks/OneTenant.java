import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;

/** Eight tenants trim their queues of events, all but one. The other seven are no leak. */
public class OneTenant {
    static class Tenant {
        final Queue<byte[]> events = new ArrayDeque<>();

        void log(boolean trim) {
            events.add(new byte[1000]);
            if (trim && events.size() > 500) events.poll();
        }
    }

    static final List<Tenant> TENANTS = Stream.generate(Tenant::new).limit(8).toList();

    public static void main(String[] args) {
        for (int i = 0; i < 64_000; i++) TENANTS.get(i % 8).log(i % 8 != 3);
    }
}
