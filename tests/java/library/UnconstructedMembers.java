// The objects that stand for the VM's own structures lead nowhere if their constructor has not run. Using one throws.
// options: --add-exports=java.base/jdk.internal.reflect=ALL-UNNAMED
// skip: hotspot (it crashes)
import java.lang.invoke.*;
import java.lang.management.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;
import jdk.internal.reflect.ConstantPool;
import sun.misc.Unsafe;

public class UnconstructedMembers {
    static Unsafe unsafe;

    static <T> T blank(Class<T> type) throws Exception { return type.cast(unsafe.allocateInstance(type)); }
    static <T> T blank(Class<T> type, String name) throws Exception { return type.cast(blank(Class.forName(name))); }

    static void show(Callable<?>... uses) {
        Set<String> outcomes = new TreeSet<>();
        for (Callable<?> use : uses) {
            try {
                outcomes.add("returns " + use.call());
            } catch (Exception | InternalError e) {
                outcomes.add(e.getClass().getSimpleName());
            }
        }
        System.out.println(String.join(" ", outcomes));
    }

    public static void main(String[] args) throws Exception {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        unsafe = (Unsafe) theUnsafe.get(null);
        MethodHandles.Lookup lookup = MethodHandles.lookup();

        Method method = blank(Method.class);
        show(method::getParameters, method::getAnnotatedReturnType, () -> lookup.unreflect(method)); // prints: NullPointerException
        Constructor<?> constructor = blank(Constructor.class);
        show(constructor::getParameters, constructor::getAnnotatedReturnType, () -> lookup.unreflectConstructor(constructor)); // prints: NullPointerException
        Field field = blank(Field.class);
        show(field::getAnnotatedType, () -> lookup.unreflectGetter(field), () -> unsafe.objectFieldOffset(field)); // prints: NullPointerException
        MethodType type = blank(MethodType.class);
        show(() -> lookup.findStatic(String.class, "valueOf", type), () -> lookup.findConstructor(String.class, type)); // prints: NullPointerException
        ConstantPool pool = blank(ConstantPool.class);
        show(pool::getSize, () -> pool.getTagAt(1), () -> pool.getClassAt(1)); // prints: NullPointerException
        show(blank(StackWalker.StackFrame.class, "java.lang.StackFrameInfo")::toStackTraceElement); // prints: NullPointerException

        ManagementFactory.getMemoryPoolMXBeans(); // Loads the native library.
        MemoryPoolMXBean memory = blank(MemoryPoolMXBean.class, "sun.management.MemoryPoolImpl");
        show(memory::getUsage, memory::getPeakUsage, memory::getCollectionUsage, memory::getMemoryManagerNames); // prints: InternalError
        GarbageCollectorMXBean collector = blank(GarbageCollectorMXBean.class, "sun.management.GarbageCollectorImpl");
        show(collector::getCollectionCount, collector::getCollectionTime, collector::getMemoryPoolNames); // prints: InternalError
    }
}
