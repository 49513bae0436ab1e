// After a redefinition every new call runs the new body, wherever the old one was inlined. Frames finish what they began.
// jars: asm
// options: -Djdk.attach.allowAttachSelf=true
// also: withdrawn
// skip: hotspot (its StackWalker has no line for an old body)
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

public class RunningFrames {
    static class V1 {
        static int number(int[] ignored) { return 1; }
        static Supplier<String> lambda() { return () -> "old"; }
        static String around(Callable<?> action) throws Exception {
            action.call();
            return "old " + line() + " " + walkedLine();
        }
        static int length(String text) { return text.length(); }
    }

    static class V2 {
        static int length(String renamed) { return renamed.hashCode(); }
        static int number(int[] now) { return now[0]; }
        static Supplier<String> lambda() { return () -> "new"; }
        static String around(Callable<?> action) throws Exception {
            return "new " + line() + " " + walkedLine();
        }
    }

    static int line() { return new Throwable().getStackTrace()[1].getLineNumber(); }
    static int walkedLine() { return StackWalker.getInstance().walk(s -> s.skip(1).findFirst()).get().getLineNumber(); }

    static final int[] TWO = {2};
    static final MethodHandle NUMBER;
    static {
        try {
            NUMBER = MethodHandles.lookup().findStatic(V1.class, "number", MethodType.methodType(int.class, int[].class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static volatile int rounds, limit;
    static byte[] first;

    static void reset() throws Exception { Agent.redefine(V1.class, first); }

    static void change(boolean now) throws Exception {
        try { // Too long to be inlined.
            if (now) Agent.become(V1.class, V2.class);
        } catch (ClassNotFoundException | IllegalStateException | IllegalArgumentException e) {
            throw new AssertionError("" + e + e.getCause() + e.getMessage() + e.hashCode() + e.getLocalizedMessage() + now
                    + e.getClass().getName().length() + e.getStackTrace().length + e.toString().isEmpty() + rounds + limit);
        }
    }

    // The values on its stack and in its locals must outlive the change, the ignored argument too.
    static synchronized long middle(long wide, boolean now, int[] array) throws Exception {
        double half = wide / 2.0;
        change(now);
        return wide + V1.number(array) * 10 + (long) half;
    }

    static String outer(boolean now) throws Exception { return "sum " + (1000 + middle(100, now, TWO) + V1.number(TWO)); }

    static int spin() {
        int seen;
        while ((seen = V1.number(TWO)) == 1 && rounds != limit) rounds++;
        return seen;
    }

    static int spinInlined() { return 40 + spin(); }

    static int spinThroughHandle() throws Throwable {
        while ((int) NUMBER.invokeExact(TWO) == 1) rounds++;
        return 2;
    }

    static int catchAndCall(boolean now) {
        try {
            change(now);
            return TWO[now ? 1 : 0];
        } catch (Exception e) {
            return 10 * V1.number(TWO);
        }
    }

    static Object changeUnder(Callable<Object> loop) throws Exception {
        reset();
        rounds = 0;
        limit = -1;
        FutureTask<Object> task = new FutureTask<>(loop);
        new Thread(task).start();
        while (rounds < 200_000) Thread.sleep(1);
        change(true);
        return task.get();
    }

    static String messageOfNull() {
        try {
            return "" + V1.length(null);
        } catch (NullPointerException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) throws Exception {
        first = Agent.fileOf(V1.class);
        for (int i = 0; i < 20_000; i++) outer(false);
        System.out.println(outer(false) + ", " + outer(true)); // prints: sum 1161, sum 1172

        reset();
        for (int i = 0; i < 20_000; i++) catchAndCall(false);
        System.out.println(catchAndCall(true)); // prints: 20

        System.out.println(changeUnder(RunningFrames::spin)); // prints: 2
        System.out.println(changeUnder(() -> {
            int seen = 0;
            for (int i = 0; i <= 20_000; i++) {
                limit = i < 20_000 ? rounds + 2 : -1;
                seen = spinInlined();
            }
            return seen;
        })); // prints: 42
        System.out.println(changeUnder(() -> {
            try { return spinThroughHandle(); } catch (Throwable e) { return e; }
        })); // prints: 2

        reset();
        Supplier<String> made = V1.lambda();
        System.out.println(V1.around(() -> { change(true); return null; })); // prints: old 19 19
        System.out.println(V1.around(null) + " " + made.get()); // prints: new 29 29 new
        System.out.println(messageOfNull()); // prints: Cannot invoke "String.hashCode()" because "renamed" is null
        Agent.redefine(V1.class, Agent.replace(first, "RunningFrames.java", "RenamedFrames.java"));
        V1.around(() -> System.out.printf("%s%n", new Throwable().getStackTrace()[1].getFileName())); // prints: RenamedFrames.java
    }
}
