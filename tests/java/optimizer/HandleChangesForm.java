// A branch of guardWithTest gets a new form once it has run a few times, and the old form's class is then held only
// softly. Code that was optimised before must not go on calling it once it has unloaded.
// options: -Xmx32m
// also: withdrawn
import java.lang.invoke.*;
import java.util.*;

public class HandleChangesForm {
    static boolean isNegative(int i) { return i < 0; }
    static int one(int i) { return 1; }
    static int two(int i) { return 2; }

    static MethodHandle find(String name, Class<?> result) {
        try {
            return MethodHandles.lookup().findStatic(HandleChangesForm.class, name, MethodType.methodType(result, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final MethodHandle CHOICE =
        MethodHandles.guardWithTest(find("isNegative", boolean.class), find("one", int.class), find("two", int.class));

    static int choose(int i) throws Throwable { return (int) CHOICE.invokeExact(i); }

    static int sum(int argument, int count) throws Throwable {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += choose(argument);
        return sum;
    }

    static void clearSoftReferences() {
        try {
            for (List<byte[]> all = new ArrayList<>();;) all.add(new byte[1 << 20]);
        } catch (OutOfMemoryError e) {
            System.gc();
        }
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(sum(1, 20000) + " " + sum(-1, 40)); // prints: 40000 40
        clearSoftReferences();
        System.out.println(sum(-1, 40)); // prints: 40
    }
}
