// Only JDK 21 pins a virtual thread that holds a monitor, and can say so.
// since: 21
// until: 21
// options: -Djdk.tracePinnedThreads=short
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.concurrent.locks.LockSupport;

public class PinnedTrace {
    static synchronized void twice(Object lock) {
        synchronized (lock) {
            LockSupport.parkNanos(1000);
        }
    }

    static void once() {
        synchronized (new Object()) {
            twice(new Object());
        }
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        ByteArrayOutputStream trace = new ByteArrayOutputStream();
        System.setOut(new PrintStream(trace, true));
        Thread.startVirtualThread(PinnedTrace::once).join();
        trace.toString().lines().skip(1).forEach(line -> out.println(line.strip().replaceAll("\\(.*\\)", "")));
        // prints: PinnedTrace.twice <== monitors:2
        // prints: PinnedTrace.once <== monitors:1
    }
}
