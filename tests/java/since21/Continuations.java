// since: 21
// options: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED -esa
// also: always withdrawn
// skip: hotspot (this is no public API, and its reasons to pin differ)
import java.util.Arrays;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");

    static void tryToYield() {
        try {
            Continuation.yield(OUTER);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    static class Initializing {
        static {
            tryToYield();
        }
    }

    static void inner() {
        String text = "kept " + Continuation.isPinned(OUTER);
        Continuation.yield(OUTER);
        System.out.println(text);
        Continuation.yield(INNER);
        throw new ArithmeticException("thrown");
    }

    static void outer() {
        Continuation inner = new Continuation(INNER, Continuations::inner);
        while (true) inner.run();
    }

    static void pinned() {
        synchronized (OUTER) {
            tryToYield();
        }
        Continuation.pin();
        tryToYield();
        Continuation.unpin();
        new Initializing();
    }

    public static void main(String[] args) throws Exception {
        Continuation outer = new Continuation(OUTER, Continuations::outer);
        outer.run();
        System.out.println(Arrays.stream(outer.getStackTrace()).map(StackTraceElement::getMethodName)
                .filter(name -> name.endsWith("er")).toList()); // prints: [inner, outer]
        Thread other = new Thread(outer::run); // prints: kept false
        other.setUncaughtExceptionHandler((thread, e) -> System.out.println(e.getMessage())); // prints: thrown
        other.start();
        other.join();
        System.out.println(outer.isDone()); // prints: true

        new Continuation(OUTER, Continuations::pinned).run();
        // prints: Pinned: MONITOR
        // prints: Pinned: CRITICAL_SECTION
        // prints: Pinned: NATIVE
    }
}
