// Call sites that javac would never write get the JDK's own errors, and a site fails the same way each time.
// jars: asm
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import org.objectweb.asm.*;
import org.objectweb.asm.Type;

import static org.objectweb.asm.Opcodes.*;

public class OddSites {
    static int sites, bootstraps;

    static Handle method(Class<?> holder, String name) {
        Method method = Arrays.stream(holder.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny().get();
        return new Handle(H_INVOKESTATIC, Type.getInternalName(holder), name, Type.getMethodDescriptor(method), false);
    }

    static CallSite failing(MethodHandles.Lookup lookup, String name, MethodType type) {
        throw new IllegalStateException("attempt " + ++bootstraps);
    }

    static String text(int number) { return "number " + number; }
    private static String secret() { return "secret"; }

    // Makes a method that runs one site without operands, and calls it twice.
    static void show(String name, String type, Handle bootstrap, Object... arguments) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V11, ACC_PUBLIC, "Site" + sites++, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()Ljava/lang/Object;", null, null);
        code.visitInvokeDynamicInsn(name, "()" + type, bootstrap, arguments);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        Method run = MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("run");
        Set<Object> outcomes = new HashSet<>();
        for (int i = 0; i < 2; i++) {
            try {
                Object result = run.invoke(null);
                outcomes.add(result instanceof IntFunction<?> function ? function.apply(1) : result);
            } catch (InvocationTargetException e) {
                outcomes.add(e.getCause().getClass().getSimpleName());
            }
        }
        System.out.println(outcomes);
    }

    static void lambda(String type, String erased, Handle implementation, String specific) throws Exception {
        show("apply", type, method(LambdaMetafactory.class, "metafactory"), Type.getMethodType(erased), implementation,
                Type.getMethodType(specific));
    }

    public static void main(String[] args) throws Exception {
        String function = "Ljava/util/function/IntFunction;", toObject = "(I)Ljava/lang/Object;", string = "Ljava/lang/String;";
        Handle text = method(OddSites.class, "text"), concat = method(StringConcatFactory.class, "makeConcatWithConstants");
        lambda(function, toObject, text, toObject); // prints: [number 1]
        lambda(string, toObject, text, toObject); // prints: [BootstrapMethodError]
        lambda(function, "(J)Ljava/lang/Object;", text, "(J)Ljava/lang/Object;"); // prints: [BootstrapMethodError]
        lambda(function, "()Ljava/lang/Object;", text, "()Ljava/lang/Object;"); // prints: [BootstrapMethodError]
        lambda(function, "(I)I", text, "(I)J"); // prints: [BootstrapMethodError]
        lambda(function, "()Ljava/lang/Object;", method(OddSites.class, "secret"), "()Ljava/lang/Object;"); // prints: [IllegalAccessError]
        lambda(function, toObject, new Handle(H_INVOKESTATIC, "OddSites", "absent", toObject, false), toObject); // prints: [NoSuchMethodError]
        lambda(function, toObject, text, "(I)LAbsent;"); // prints: [NoClassDefFoundError]
        show("concat", string, concat, "plain"); // prints: [plain]
        show("concat", string, concat, "a \2", 7); // prints: [a 7]
        show("concat", string, concat, "\1"); // prints: [BootstrapMethodError]
        show("any", string, method(OddSites.class, "failing")); // prints: [BootstrapMethodError]
        System.out.println(bootstraps); // prints: 1
    }
}
