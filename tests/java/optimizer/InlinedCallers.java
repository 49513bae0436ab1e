// Inlined methods are still there for whatever looks at the stack, and dead temporaries hold nothing alive.
// also: withdrawn
import java.lang.invoke.MethodHandles;
import java.lang.ref.*;

public class InlinedCallers {
    static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    static class Inner {
        static Class<?> self() { return MethodHandles.lookup().lookupClass(); }
        static Class<?> caller() { return WALKER.getCallerClass(); }
    }

    static class Middle {
        static Class<?> caller() { return Inner.caller(); }
    }

    static boolean survives(boolean collect) {
        Object object = new Object();
        WeakReference<Object> weak = new WeakReference<>(object);
        if (collect) System.gc();
        boolean alive = !weak.refersTo(null);
        Reference.reachabilityFence(object);
        return alive;
    }

    static byte[] large;

    public static void main(String[] args) {
        int right = 0;
        for (int i = 0; i < 5_000; i++) {
            if (Inner.self() == Inner.class && Middle.caller() == Middle.class && survives(i % 1000 == 999)) right++;
        }
        System.out.println(right); // prints: 5000

        // Two of these do not fit in the heap.
        for (int i = 0; i < 3; i++) {
            large = null;
            large = new byte[36 << 20];
            right = large.length;
        }
        System.out.println(right); // prints: 37748736
    }
}
