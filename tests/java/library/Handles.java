// Method handles, var handles and Unsafe reach the members that they name. The JDK checks the VM's answers too.
// options: -esa
import java.lang.invoke.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.Callable;
import sun.misc.Unsafe;

import static java.lang.invoke.MethodType.methodType;

public class Handles {
    interface Named { default String name() { return "default"; } }
    static class Plain implements Named {}
    static long counter;
    Object held;
    volatile byte small;

    interface Action { Object run() throws Throwable; }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Throwable e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType toText = methodType(String.class);
        show(() -> lookup.findVirtual(Plain.class, "name", toText).invoke(new Plain())); // prints: default
        show(() -> lookup.revealDirect(lookup.findVirtual(Named.class, "name", toText))); // prints: invokeInterface Handles$Named.name:()String
        show(() -> lookup.findVirtual(List.class, "toString", toText).invoke(List.of(1))); // prints: [1]
        show(() -> lookup.findVirtual(Runnable.class, "toString", toText).type()); // prints: (Runnable)String
        show(() -> lookup.findConstructor(String.class, methodType(void.class, char[].class)).invoke(new char[] {'a'})); // prints: a
        show(() -> lookup.findStatic(Plain.class, "name", toText)); // prints: java.lang.IllegalAccessException
        show(() -> lookup.findVirtual(Plain.class, "absent", toText)); // prints: java.lang.NoSuchMethodException
        show(() -> lookup.findGetter(String.class, "value", byte[].class)); // prints: java.lang.IllegalAccessException
        show(() -> (int) lookup.findStaticGetter(Handles.class, "counter", long.class).invokeExact()); // prints: java.lang.invoke.WrongMethodTypeException

        MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
        MethodHandle invoker = site.dynamicInvoker();
        site.setTarget(MethodHandles.constant(int.class, 2));
        show(() -> (int) invoker.invokeExact()); // prints: 2
        try {
            MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(invoker, (Object) new Object[0]);
        } catch (ReflectiveOperationException e) {
            show(e.getCause()::getMessage); // prints: MethodHandle.invokeExact cannot be invoked reflectively
        }

        Handles object = new Handles();
        VarHandle small = lookup.findVarHandle(Handles.class, "small", byte.class);
        VarHandle total = lookup.findStaticVarHandle(Handles.class, "counter", long.class);
        show(() -> small.compareAndSet(object, (byte) 0, (byte) -3) + " " + object.small); // prints: true -3
        show(() -> total.getAndAdd(1L << 40) + " " + total.compareAndExchange(1L << 40, 5L) + " " + counter); // prints: 0 1099511627776 5
        show(() -> MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).get(new byte[] {0, 0, 0, 1, 2}, 1)); // prints: 258

        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long held = unsafe.objectFieldOffset(Handles.class.getDeclaredField("held"));
        System.gc();
        unsafe.compareAndSwapObject(object, held, null, new String("young"));
        for (int i = 0; i < 100; i++) field.getName().repeat(10_000);
        show(() -> object.held); // prints: young
        show(() -> unsafe.allocateInstance(Number.class)); // prints: java.lang.InstantiationException
        int[] swapped = new int[4];
        ByteBuffer.allocateDirect(16).putLong(0, 0x0102030405060708L).asIntBuffer().get(swapped);
        show(() -> Integer.toHexString(swapped[1])); // prints: 5060708
    }
}
