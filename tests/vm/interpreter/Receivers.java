import java.lang.invoke.MethodHandles;
import java.util.function.IntSupplier;

/** Sites whose counts are known in advance, for type_profile_test.sh. */
public class Receivers {
    public static class Early implements IntSupplier { public int getAsInt() { return 1; } }
    public static class Common implements IntSupplier { public int getAsInt() { return 2; } }
    public static class Rare implements IntSupplier { public int getAsInt() { return 3; } }

    static int shared(IntSupplier supplier) { return supplier.getAsInt(); }
    static boolean test(Object object) { return object instanceof Common; }
    static void store(Object[] array, Object object) { array[0] = object; }
    static int forgetful(IntSupplier supplier) { return supplier.getAsInt(); }

    static void useHiddenClass() throws Exception {
        byte[] bytes = Receivers.class.getResourceAsStream("Receivers$Rare.class").readAllBytes();
        Object hidden = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getConstructor().newInstance();
        for (int i = 0; i < 30; i++) forgetful((IntSupplier) hidden);
    }

    public static void main(String[] args) throws Exception {
        shared(new Early());
        shared(new Rare());
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> { for (int n = 0; n < 250_000; n++) shared(n % 10 == 0 ? new Rare() : new Common()); });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        for (int n = 0; n < 9_000; n++) {
            test(n % 3 == 0 ? null : new Common());
            store(new Object[1], "text");
        }
        useHiddenClass();
        System.gc();
        forgetful(new Common());
    }
}
