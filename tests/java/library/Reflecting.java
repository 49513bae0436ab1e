// Reflection on classes, members and arrays, with HotSpot's errors.
// also: always
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Reflecting {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.PARAMETER})
    @interface Tag { long value() default 1L << 40; }

    protected static sealed interface Shape permits Square {}
    record Square(@Tag(2) List<String> names, int side) implements Shape {}

    static double add(long a, double b) { return a + b; }
    private char fail(@Tag String message) throws java.io.IOException { throw new java.io.IOException(message); }

    static void show(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e + (e.getCause() == null ? "" : " from " + e.getCause()));
        }
    }

    static Object refusal(Callable<Object> action) {
        try {
            return action.call();
        } catch (Exception e) {
            return e.getClass().getSimpleName();
        }
    }

    static Object set(Object array, int index, Object value) {
        Array.set(array, index, value);
        return Array.get(array, index);
    }

    static Object copy(Object from, int start, Object to, int length) {
        System.arraycopy(from, start, to, 0, length);
        return "copied";
    }

    public static void main(String[] args) throws Exception {
        Class<?> anonymous = new Object() {}.getClass();
        show(() -> anonymous.getEnclosingMethod().getName() + " " + anonymous.getDeclaringClass()); // prints: main null
        show(() -> Modifier.toString(Shape.class.getModifiers()) + ", " + Modifier.toString(Shape[].class.getModifiers())); // prints: protected abstract static interface, protected abstract final
        show(() -> List.of(Shape.class.getPermittedSubclasses()) + " " + Square.class.getDeclaringClass()); // prints: [class Reflecting$Square] class Reflecting
        show(() -> Reflecting.class.getDeclaredClasses().length + " " + Square.class.getNestMembers().length); // prints: 3 5
        show(() -> Square.class.getRecordComponents()[0].getAnnotatedType().toString().replace('$', '.')); // prints: @Reflecting.Tag(2L) java.util.List<java.lang.String>
        show(() -> Square.class.getRecordComponents()[1].getAccessor()); // prints: public int Reflecting$Square.side()
        show(() -> Square.class.getDeclaredConstructors()[0].getParameters()[1]); // prints: int side
        show(() -> List.of(int[].class.getInterfaces()) + " " + int.class.getSuperclass() + " " + List.class.getSuperclass()); // prints: [interface java.lang.Cloneable, interface java.io.Serializable] null null
        show(() -> Object.class.isAssignableFrom(int.class) + " " + Object.class.isAssignableFrom(List.class)); // prints: false true

        Method add = Reflecting.class.getDeclaredMethod("add", long.class, double.class);
        Method fail = Reflecting.class.getDeclaredMethod("fail", String.class);
        show(() -> fail + " " + fail.getParameterAnnotations()[0][0].toString().replace('$', '.')); // prints: private char Reflecting.fail(java.lang.String) throws java.io.IOException @Reflecting.Tag(1099511627776L)
        show(() -> add.invoke(null, 'a', 0.5f)); // prints: 97.5
        show(() -> add.invoke(null, 1.0, 1)); // prints: java.lang.IllegalArgumentException: argument type mismatch
        show(() -> refusal(() -> add.invoke(null, null, 1))); // prints: IllegalArgumentException
        show(() -> add.invoke(null, 1)); // prints until 17: java.lang.IllegalArgumentException: wrong number of arguments
        // prints since 21: java.lang.IllegalArgumentException: wrong number of arguments: 1 expected: 2
        show(() -> fail.invoke("other", "x")); // prints until 21: java.lang.IllegalArgumentException: object is not an instance of declaring class
        // prints since 25: java.lang.IllegalArgumentException: object of type java.lang.String is not an instance of Reflecting
        show(() -> fail.invoke(new Reflecting(), "thrown")); // prints: java.lang.reflect.InvocationTargetException from java.io.IOException: thrown
        show(() -> CharSequence.class.getMethod("charAt", int.class).invoke("abc", (byte) 1)); // prints: b
        show(() -> Square.class.getDeclaredConstructors()[0].newInstance(List.of("a"), 2)); // prints: Square[names=[a], side=2]

        show(() -> set(new float[1], 0, 3L)); // prints: 3.0
        show(() -> set(new char[1], 0, (byte) 3)); // prints: java.lang.IllegalArgumentException: argument type mismatch
        show(() -> set(new String[1], 0, 3)); // prints: java.lang.IllegalArgumentException: array element type mismatch
        show(() -> set(new int[1], 1, 3)); // prints: java.lang.ArrayIndexOutOfBoundsException
        show(() -> Array.getDouble(new short[] {-2}, 0)); // prints: -2.0
        show(() -> Array.getInt(new Integer[] {1}, 0)); // prints: java.lang.IllegalArgumentException: Argument is not an array of primitive type
        show(() -> Array.getLength("text")); // prints: java.lang.IllegalArgumentException: Argument is not an array
        show(() -> Arrays.deepToString((Object[]) Array.newInstance(int[].class, 1, 2))); // prints: [[null, null]]
        show(() -> Array.newInstance(int.class, 0, -1)); // prints: java.lang.NegativeArraySizeException: -1

        show(() -> copy("text", 0, new int[1], 0)); // prints: java.lang.ArrayStoreException: arraycopy: source type java.lang.String is not an array
        show(() -> copy(new int[1], 0, new long[1], 1)); // prints: java.lang.ArrayStoreException: arraycopy: type mismatch: can not copy int[] into long[]
        show(() -> copy(new int[1], 0, new Object[1], 1)); // prints: java.lang.ArrayStoreException: arraycopy: type mismatch: can not copy int[] into object array[]
        show(() -> copy(new int[3], 2, new int[3], 2)); // prints: java.lang.ArrayIndexOutOfBoundsException: arraycopy: last source index 4 out of bounds for int[3]
        show(() -> copy(new String[3], -1, new Object[3], 2)); // prints: java.lang.ArrayIndexOutOfBoundsException: arraycopy: source index -1 out of bounds for object array[3]
        show(() -> copy(new String[] {"a"}, 0, new Integer[1], 1)); // prints: java.lang.ArrayStoreException: arraycopy: type mismatch: can not copy java.lang.String[] into java.lang.Integer[]
        Integer[] target = new Integer[3];
        show(() -> copy(new Object[] {1, "two", 3}, 0, target, 3)); // prints: java.lang.ArrayStoreException: arraycopy: element type mismatch: can not cast one of the elements of java.lang.Object[] to the type of the destination array, java.lang.Integer
        show(() -> Arrays.toString(target)); // prints: [1, null, null]
    }
}
