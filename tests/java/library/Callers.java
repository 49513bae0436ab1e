// Stack walks and caller-sensitive methods look through reflection, lambdas and method handles.
// options: -ea:Callers -da:Callers$Quiet
import java.lang.invoke.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Callers {
    static class Quiet {}

    static class Asker {
        static Object caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
        static Object frames() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).walk(s -> s.map(f -> f.getMethodName() + f.getDescriptor()).toList()); }
    }

    static long depth(int more) { return more > 0 ? depth(more - 1) : StackWalker.getInstance().walk(s -> s.count()); }
    static int traced(int more) { return more > 0 ? traced(more - 1) : new Error().getStackTrace().length; }

    static void show(Object value) { System.out.println(value); }

    @SuppressWarnings("removal")
    static boolean mayRead(PrivilegedAction<AccessControlContext> source) {
        try {
            source.run().checkPermission(new PropertyPermission("user.home", "read"));
            return true;
        } catch (SecurityException e) {
            return false;
        }
    }

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Throwable {
        show(Asker.class.getDeclaredMethod("caller").invoke(null)); // prints: class Callers
        show(((Callable<Object>) Asker::frames).call()); // prints: [frames()Ljava/lang/Object;, main([Ljava/lang/String;)V]
        show(MethodHandles.lookup().findStatic(Asker.class, "frames", MethodType.methodType(Object.class)).invoke()); // prints: [frames()Ljava/lang/Object;, main([Ljava/lang/String;)V]
        show(MethodHandles.class.getMethod("lookup").invoke(null)); // prints: Callers
        show(((Callable<Object>) MethodHandles::lookup).call().toString().startsWith("Callers")); // prints: true
        show(depth(100) + " " + traced(10) + " " + traced(2000)); // prints: 102 12 1024
        show(StackWalker.getInstance().walk(s -> s.findFirst()).get().toStackTraceElement().getFileName()); // prints: Callers.java
        show(mayRead(AccessController::getContext)); // prints: false
        show(mayRead(() -> AccessController.doPrivileged((PrivilegedAction<AccessControlContext>) AccessController::getContext))); // prints: false

        show(Callers.class.desiredAssertionStatus() + " " + Quiet.class.desiredAssertionStatus()); // prints: true false
        Callers.class.getClassLoader().setClassAssertionStatus("Callers$Asker", true);
        show(Callers.class.desiredAssertionStatus() + " " + Quiet.class.desiredAssertionStatus() + " " + Asker.class.desiredAssertionStatus()); // prints: true false true
    }
}
