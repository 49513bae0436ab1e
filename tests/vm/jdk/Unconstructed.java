// Mocking and serialization libraries make objects without running a constructor. The library methods that run as C
// must then throw what their Java bodies throw. This calls every public method of a few classes with such objects.
import java.lang.reflect.*;
import java.math.BigInteger;
import java.util.*;
import sun.misc.Unsafe;

public class Unconstructed {
    static Unsafe unsafe;

    static Object sample(Class<?> type, boolean constructed) throws Exception {
        if (type == int.class) return 1;
        if (type == long.class) return 1L;
        if (type == char.class) return 'b';
        if (type == Locale.class) return constructed ? Locale.ROOT : unsafe.allocateInstance(type);
        if (type == BigInteger.class) return constructed ? BigInteger.TEN.pow(30) : unsafe.allocateInstance(type);
        if (type == StringBuilder.class) return constructed ? new StringBuilder("Abc") : unsafe.allocateInstance(type);
        if (type == StringBuffer.class) return constructed ? new StringBuffer("Abc") : unsafe.allocateInstance(type);
        if (type.isAssignableFrom(String.class)) return constructed ? "Abc" : unsafe.allocateInstance(String.class);
        throw new IllegalArgumentException();
    }

    static String outcome(Method method, boolean receiverConstructed, boolean argumentsConstructed) throws Exception {
        try {
            List<Object> arguments = new ArrayList<>();
            for (Class<?> type : method.getParameterTypes()) arguments.add(sample(type, argumentsConstructed));
            boolean isStatic = Modifier.isStatic(method.getModifiers());
            method.invoke(isStatic ? null : sample(method.getDeclaringClass(), receiverConstructed), arguments.toArray());
            return "returns";
        } catch (IllegalArgumentException e) {
            return "not called";
        } catch (InvocationTargetException e) {
            return e.getCause().getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        for (Class<?> type : List.of(String.class, StringBuilder.class, StringBuffer.class, Integer.class, Long.class, BigInteger.class)) {
            Map<String, Integer> counts = new TreeMap<>();
            for (Method method : type.getDeclaredMethods())
                if (Modifier.isPublic(method.getModifiers()) && !Modifier.isNative(method.getModifiers()))
                    for (int which = 0; which < 3; which++)
                        counts.merge(outcome(method, which == 1, which == 2), 1, Integer::sum);
            counts.remove("not called");
            System.out.println(type.getSimpleName() + " " + counts);
        }
        try {
            System.out.println((String) unsafe.allocateInstance(String.class) + args.length);
        } catch (NullPointerException e) {
            System.out.println("Concatenation throws");
        }
    }
}
