import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Tries each way of reflection on each kind of member with each kind of value, and prints what comes of it. */
public class Accessors {
    interface Greeter { default String greet() { return "default"; } }
    record Fixed(int part) {}
    enum Colour { RED }
    static abstract class Abstract {}
    static class Broken { static int value = 1 / Integer.parseInt("0"); static void run() {} }

    static class Sample implements Greeter {
        boolean z; byte b; char c = 'c'; short s; volatile int i; long j; float f; double d; CharSequence text;
        final int constant = Integer.parseInt("1");
        static long counter;
        static final String NAME = new String("name");

        Sample() {}
        Sample(long j) { this.j = j; }
        Sample(String fault) { throw new IllegalStateException(fault); }
        boolean z(boolean v) { return v; }
        byte b(byte v) { return v; }
        char c(char v) { return v; }
        short s(short v) { return v; }
        private int i(int v) { return v; }
        final long j(long v) { return v; }
        float f(float v) { return v; }
        static double d(double v) { return v; }
        void text(CharSequence v) { text = v; }
        Object cast(Object v) { return (String) v; }
        static String mixed(double a, Object b, long c, byte d) { return a + " " + b + " " + c + " " + d; }
        @Override public String toString() { return "Sample " + j; }
    }

    static class Sub extends Sample {
        @Override byte b(byte v) { return -1; }
        @Override public String greet() { return "overridden"; }
    }

    static final Object[] VALUES = {true, (byte) -2, 'x', (short) -3, -4, 1L << 40, 1.5f, 2.5, "text", null};

    static void show(String what, Callable<Object> action) {
        try {
            Object result = action.call();
            System.out.println(what + " " + result + " " + (result == null ? "" : result.getClass()));
        } catch (Throwable e) {
            Throwable cause = e.getCause();
            System.out.println(what + " " + (e instanceof NullPointerException ? e.getClass() : e) + " " + (cause == null ? "" : cause.getClass()));
        }
    }

    static <T> List<T> sorted(T[] members) { return Arrays.stream(members).sorted(Comparator.comparing(String::valueOf)).toList(); }

    static void use(Field field, Object target) {
        List<Callable<Object>> getters = List.of(() -> field.get(target), () -> field.getBoolean(target), () -> field.getByte(target),
            () -> field.getChar(target), () -> field.getShort(target), () -> field.getInt(target), () -> field.getLong(target),
            () -> field.getFloat(target), () -> field.getDouble(target));
        interface Setter { void set() throws Exception; }
        List<Setter> setters = new ArrayList<>(List.of(() -> field.setBoolean(target, true), () -> field.setByte(target, (byte) -5),
            () -> field.setChar(target, '\uff00'), () -> field.setShort(target, (short) -6), () -> field.setInt(target, -7),
            () -> field.setLong(target, -8L << 32), () -> field.setFloat(target, 0.5f), () -> field.setDouble(target, 0.25)));
        for (Object value : VALUES) setters.add(() -> field.set(target, value));
        for (Setter setter : setters) show(field.getName(), () -> { setter.set(); return field.get(target); });
        for (Callable<Object> getter : getters) show(field.getName(), getter);
    }

    public static void main(String[] args) throws Exception {
        for (Field field : sorted(Sample.class.getDeclaredFields()))
            for (Object target : new Object[] {new Sub(), "other", null}) {
                use(field, target);
                field.setAccessible(true);
            }
        Field constant = Sample.class.getDeclaredField("constant"), part = Fixed.class.getDeclaredField("part");
        AccessibleObject.setAccessible(new Field[] {constant, part}, true);
        use(constant, new Sample());
        use(part, new Fixed(1));
        show("cached", () -> Sample.class.getDeclaredField("z").get(new Sample()) == Boolean.FALSE);

        for (Method method : sorted(Sample.class.getDeclaredMethods()))
            for (Object target : new Object[] {new Sample(), new Sub(), "other", null})
                for (Object value : VALUES) show(method.getName(), () -> method.invoke(target, new Object[] {value}));
        show("mixed", () -> Sample.class.getDeclaredMethod("mixed", double.class, Object.class, long.class, byte.class).invoke(null, 1, 2, 'a', (byte) 4));
        for (Object target : new Object[] {new Sample(), new Sub()}) show("greet", () -> Greeter.class.getMethod("greet").invoke(target, (Object[]) null));
        show("component", () -> Fixed.class.getRecordComponents()[0].getAccessor().invoke(new Fixed(3)));

        for (Constructor<?> constructor : sorted(Sample.class.getDeclaredConstructors()))
            for (Object value : VALUES) show("new", () -> constructor.newInstance(new Object[] {value}));
        show("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        Constructor<?> colour = Colour.class.getDeclaredConstructors()[0];
        colour.setAccessible(true);
        show("enum", () -> colour.newInstance("BLUE", 1));
        show("initializer", () -> Broken.class.getDeclaredField("value").get(null));
        show("again", () -> Broken.class.getDeclaredMethod("run").invoke(null));
    }
}
