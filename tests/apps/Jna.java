// jars: jna
import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.LongByReference;
import java.util.Arrays;
import java.util.Random;

/** JNA: proxies, directly mapped methods, structures, and callbacks on this thread and on one that C started. */
public class Jna {
    public interface Comparison extends Callback {
        int compare(Pointer a, Pointer b);
    }

    public interface Start extends Callback {
        Pointer run(Pointer argument);
    }

    @Structure.FieldOrder({"quotient", "remainder"})
    public static class Division extends Structure implements Structure.ByValue {
        public int quotient, remainder;
    }

    public interface C extends Library {
        void qsort(Pointer base, long count, long size, Comparison comparison);

        int snprintf(byte[] buffer, long size, String format, Object... arguments);

        Division div(int a, int b);

        int pthread_create(LongByReference thread, Pointer attributes, Start start, Pointer argument);

        int pthread_join(long thread, Pointer result);
    }

    static native double ldexp(double fraction, int exponent);

    public static void main(String[] args) {
        C c = Native.load("c", C.class);
        int[] numbers = new Random(1).ints(2_000, 0, 100_000).toArray();
        Memory memory = new Memory(4L * numbers.length);
        memory.write(0, numbers, 0, numbers.length);
        c.qsort(memory, numbers.length, 4, (a, b) -> Integer.compare(a.getInt(0), b.getInt(0)));
        System.out.println(Arrays.toString(memory.getIntArray(0, 8)));

        byte[] buffer = new byte[64];
        c.snprintf(buffer, buffer.length, "%s %d %.2f", "text", 7, 2.5);
        System.out.println(Native.toString(buffer) + " " + c.div(47, 5).remainder);

        Native.register(Jna.class, "m");
        System.out.println(ldexp(0.75, 4));

        Thread main = Thread.currentThread();
        Start start = argument -> {
            System.out.println("on another thread: " + (Thread.currentThread() != main));
            return null;
        };
        LongByReference thread = new LongByReference();
        c.pthread_create(thread, null, start, null);
        c.pthread_join(thread.getValue(), null);
        java.lang.ref.Reference.reachabilityFence(start);
    }
}
