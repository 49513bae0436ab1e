// The verifier lets any object pass for an interface, so the calls that use no itable must check their receivers.
import java.lang.reflect.Method;
import java.util.*;

public class StrangeReceivers extends ClassFile {
    static final String TEXT = "()Ljava/lang/String;", CALL = "(Ljava/lang/Object;)Ljava/lang/Object;";

    StrangeReceivers() { super(""); }

    // Prints what the method gives for a proper receiver, a stranger and null, before and after it is hot.
    static void tryOut(Loader loader, String name) throws Exception {
        Method method = loader.initialize("Role").getMethod(name, Object.class);
        Object[] receivers = {loader.initialize("Actor").getConstructor().newInstance(), "stranger", null};
        Set<String> outcomes = new LinkedHashSet<>();
        for (int i = 0; i < 6000; i++) {
            Object receiver = receivers[i % 300 < 3 ? i % 3 : 0];
            outcomes.add(outcome(() -> method.invoke(null, receiver)) instanceof Throwable e ? e.getClass().getSimpleName() : "ran");
        }
        System.out.println(outcomes);
    }

    public static void main(String[] args) throws Exception {
        ClassFile role = new ClassFile("Role").flags(PUBLIC_INTERFACE).signedMethod(PRIVATE, "own");
        role.method(PUBLIC | STATIC, "virtual", CALL, ALOAD_0, INVOKEINTERFACE, role.interfaceRef("Role", "toString", TEXT), 1, 0, ARETURN);
        role.method(PUBLIC | STATIC, "fixed", CALL, ALOAD_0, INVOKEINTERFACE, role.interfaceRef("Role", "getClass", "()Ljava/lang/Class;"), 1, 0, ARETURN);
        role.method(PUBLIC | STATIC, "special", CALL, ALOAD_0, INVOKESPECIAL, role.interfaceRef("Role", "own", TEXT), ARETURN);
        Loader loader = new Loader(role, new ClassFile("Actor").constructor().implement("Role"));
        tryOut(loader, "virtual"); // prints: [ran, IncompatibleClassChangeError, NullPointerException]
        tryOut(loader, "fixed"); // prints: [ran, IncompatibleClassChangeError, NullPointerException]
        tryOut(loader, "special"); // prints: [ran, IllegalAccessError, NullPointerException]
    }
}
