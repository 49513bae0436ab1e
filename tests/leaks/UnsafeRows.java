import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Rows are copied off the heap, and the path that rejects one forgets to free it. */
public class UnsafeRows {
    static final boolean FIXED = Boolean.getBoolean("fixed");

    static Unsafe unsafe;

    static void store(int row) {
        long block = unsafe.allocateMemory(8192);
        unsafe.setMemory(block, 8192, (byte) row);
        if (row % 5 == 0 && !FIXED) return;
        unsafe.freeMemory(block);
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        for (int row = 0; row < 10_000; row++) store(row);
    }
}
