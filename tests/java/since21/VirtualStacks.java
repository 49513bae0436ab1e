// since: 21
// options: -Djdk.virtualThreadScheduler.parallelism=1
// also: always
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

public class VirtualStacks {
    static volatile boolean spinning, stop;

    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(StackTraceElement::getMethodName).toList();
    }

    static void inner() {
        Thread.yield();
        System.out.println(names(new Throwable().getStackTrace())); // prints: [inner, outer, run]
        List<String> walked = StackWalker.getInstance().walk(s -> s.map(f -> f.getMethodName()).toList());
        System.out.println(walked); // prints: [inner, outer, run]
        LockSupport.park();
        while (!stop) spinning = true;
    }

    static void outer() {
        inner();
    }

    public static void main(String[] args) throws Exception {
        Thread thread = Thread.startVirtualThread(VirtualStacks::outer);
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        List<String> parked = names(thread.getStackTrace());
        System.out.println(parked.get(0) + parked.subList(parked.size() - 4, parked.size())); // prints: park[park, inner, outer, run]

        LockSupport.unpark(thread);
        while (!spinning) Thread.sleep(1);
        System.out.println(names(thread.getStackTrace())); // prints: [inner, outer, run]
        List<String> carriers = new ArrayList<>();
        for (StackTraceElement[] trace : Thread.getAllStackTraces().values()) carriers.addAll(names(trace));
        System.out.println(carriers.contains("runContinuation") + " " + carriers.contains("inner")); // prints: true false
        stop = true;
        thread.join();
        System.out.println(thread.getStackTrace().length); // prints: 0
    }
}
