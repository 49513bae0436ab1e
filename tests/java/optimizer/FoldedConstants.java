// What the optimiser takes for constant really is, and handles that it turns into plain operations still check.
// also: withdrawn
import java.io.PrintStream;
import java.lang.invoke.*;
import java.lang.reflect.Field;

public class FoldedConstants {
    static class Box { final int value; volatile Object held; Box(int value) { this.value = value; } }
    static class Late { static final int SEEN = count(); static final int VALUE = Integer.parseInt("7"); }

    static final Box BOX = new Box(1);
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle TARGET = SITE.dynamicInvoker();
    static final VarHandle HELD, LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, java.nio.ByteOrder.BIG_ENDIAN);

    static {
        try {
            HELD = MethodHandles.lookup().findVarHandle(Box.class, "held", Object.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int lateValue() { return Late.VALUE; }
    static int count() { int sum = 0; for (int i = 0; i < 20_000; i++) sum += lateValue(); return sum; }
    static int boxed() { return BOX.value; }
    static int target() throws Throwable { return (int) TARGET.invokeExact(); }
    static PrintStream errors() { return System.err; }
    static boolean swap(Object box, Object from, Object to) { return HELD.compareAndSet(box, from, to); }
    static long view(byte[] bytes, int at) { LONGS.set(bytes, at, 0x0102030405060708L); return (long) LONGS.get(bytes, at); }

    static String failure(Runnable action) {
        try { action.run(); return "none"; } catch (RuntimeException e) { return e.getClass().getSimpleName(); }
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(Late.SEEN + " " + count()); // prints: 0 140000
        byte[] bytes = new byte[16];
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += boxed() + target() + (errors() == null ? 1 : 0) + (swap(BOX, BOX.held, new int[1]) ? 1 : 0) + (view(bytes, i & 7) & 8);
        }
        System.out.println(sum + " " + bytes[14]); // prints: 220000 8

        Field value = Box.class.getDeclaredField("value");
        value.setAccessible(true);
        value.setInt(BOX, 2);
        SITE.setTarget(MethodHandles.constant(int.class, 3));
        System.setErr(System.out);
        System.out.println(boxed() + " " + target() + " " + (errors() == System.out)); // prints: 2 3 true
        System.out.println(failure(() -> swap("text", null, null))); // prints: ClassCastException
        System.out.println(failure(() -> swap(null, null, null))); // prints: NullPointerException
        System.out.println(failure(() -> view(bytes, 9))); // prints: ArrayIndexOutOfBoundsException
    }
}
