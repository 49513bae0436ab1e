// Lambdas and method references convert, fail and serialize as the JDK's own classes for them do.
// also: always
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Lambdas {
    interface Widening { double apply(byte b, Character c, Integer i, long l); }
    interface Marker {}
    interface Named { default String name() { return "default"; } }
    static class Base { protected String who() { return "base"; } }
    static class Derived extends Base implements Named {
        @Override protected String who() { return "derived"; }
        Supplier<String> parent() { return super::who; }
        private String secret() { return "secret"; }
    }

    static float sum(long b, int c, double i, float l) { return (float) (b + c + i + l); }
    static <T> T same(T value) { return value; }

    static void show(Object value) { System.out.println(value); }

    static void fails(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            show(e.getClass().getSimpleName() + " in " + e.getStackTrace()[0].getMethodName().replaceAll("\\d+", "N"));
        }
    }

    static Runnable nothing() { return () -> {}; }

    static Object copy(Object value) throws Exception {
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static List<String> names(Member[] members) {
        return Arrays.stream(members).map(m -> Modifier.toString(m.getModifiers()) + " " + m.getName()).sorted().toList();
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) throws Exception {
        show(((Widening) Lambdas::sum).apply((byte) -1, 'a', 3, 4)); // prints: 103.0
        show(((ToLongFunction<Integer>) Lambdas::same).applyAsLong(7)); // prints: 7
        show(((Predicate<Boolean>) Lambdas::same).test(true)); // prints: true
        show(((IntFunction<Object>) Lambdas::same).apply(8).getClass()); // prints: class java.lang.Integer
        show(((Function<String, Integer>) String::length).apply("four")); // prints: 4
        show(((Function<String, StringBuilder>) StringBuilder::new).apply("made")); // prints: made
        show(((IntFunction<int[]>) int[]::new).apply(3).length); // prints: 3
        show(((Function<List<?>, String>) List::toString).apply(List.of(1))); // prints: [1]
        show(((Function<Derived, String>) Derived::name).apply(new Derived())); // prints: default
        show(((Function<Derived, String>) Derived::secret).apply(new Derived())); // prints: secret
        show(((Function<Base, String>) Base::who).apply(new Derived())); // prints: derived
        show(new Derived().parent().get()); // prints: base
        ((LongConsumer) Math::abs).accept(-1);

        long big = 1L << 40;
        double half = 0.5;
        char letter = 'x';
        Supplier<String> capturing = () -> big + " " + half + " " + letter + " " + args.length;
        show(capturing.get()); // prints: 1099511627776 0.5 x 0
        show(names(capturing.getClass().getDeclaredFields())); // prints: [private final arg$1, private final arg$2, private final arg$3, private final arg$4]
        show(names(capturing.getClass().getDeclaredMethods())); // prints: [public get]
        show(capturing.getClass().isHidden() + " " + capturing.getClass().isSynthetic()); // prints: true true
        show(capturing.getClass().getNestHost()); // prints: class Lambdas
        show(capturing.getClass().getName().replaceAll("0x\\p{XDigit}+|\\d+", "N")); // prints until 17: Lambdas$$Lambda$N/N
        // prints since 21: Lambdas$$Lambda/N
        show(nothing() == nothing()); // prints: true
        Object marked = (Runnable & Marker) () -> {};
        show(marked instanceof Marker); // prints: true

        fails(() -> ((Function) (Function<String, Integer>) String::length).apply(1)); // prints: ClassCastException in lambda$main$N
        fails(() -> ((ToIntFunction<Integer>) Lambdas::same).applyAsInt(null)); // prints: NullPointerException in lambda$main$N

        Supplier<String> serializable = (Supplier<String> & Serializable) () -> big + " " + letter;
        show(((Supplier<String>) copy(serializable)).get()); // prints: 1099511627776 x
        show(((Comparator<String>) copy(Comparator.comparing((Function<String, Integer> & Serializable) String::length)))
                .compare("a", "bb")); // prints: -1
    }
}
