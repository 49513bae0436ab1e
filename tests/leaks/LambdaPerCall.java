import java.lang.invoke.*;
import java.util.function.*;

/** A mapper spins a lambda class for each call in place of keeping one, and its loader keeps them all. */
public class LambdaPerCall {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static Supplier<?> kept;

    static Object value() { return "value"; }

    static Supplier<?> getter() throws Throwable {
        if (FIXED && kept != null) return kept;
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType type = MethodType.methodType(Object.class);
        return kept = (Supplier<?>) LambdaMetafactory.metafactory(lookup, "get", MethodType.methodType(Supplier.class), type,
            lookup.findStatic(LambdaPerCall.class, "value", type), type).getTarget().invokeExact();
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 1_500; i++) {
            getter().get();
            scratch = new byte[10_000];
        }
    }
}
