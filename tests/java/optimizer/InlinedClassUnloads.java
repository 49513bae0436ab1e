// A class whose method was inlined into running code unloads, and the class that takes over its id is not mistaken
// for it.
// skip: hotspot (its compilers hold a class for a while)
// also: withdrawn
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;

public class InlinedClassUnloads {
    public static class One implements IntSupplier { static final Object OWN = new Object(); public int getAsInt() { return OWN == null ? 0 : 1; } }
    public static class Two implements IntSupplier { static final Object OWN = new Object(); public int getAsInt() { return OWN == null ? 0 : 2; } }

    static Object current;

    static WeakReference<Class<?>> replace(String name) throws Exception {
        byte[] bytes = InlinedClassUnloads.class.getResourceAsStream("InlinedClassUnloads$" + name + ".class").readAllBytes();
        Class<?> defined = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        current = defined.getConstructor().newInstance();
        return new WeakReference<>(defined);
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        int unloaded = 0;
        for (int round = 0; round < 8; round++) {
            WeakReference<Class<?>> defined = replace(round % 2 == 0 ? "One" : "Two");
            for (int i = 0; i < 100_000; i++) sum += ((IntSupplier) current).getAsInt();
            current = null;
            System.gc();
            if (defined.refersTo(null)) unloaded++;
        }
        System.out.println(sum + " " + unloaded); // prints: 1200000 8
    }
}
