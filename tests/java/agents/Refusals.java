// A redefinition that changes a class's shape, or does not verify, is refused and changes nothing.
// jars: asm
// options: -Djdk.attach.allowAttachSelf=true
import java.lang.instrument.ClassDefinition;
import java.util.Arrays;
import org.objectweb.asm.Opcodes;

public class Refusals {
    static class A { int field; static String text() { return "first"; } }
    static class B { int field; static String text() { return "other"; } void added() {} }
    static class C { int field; }
    static class D { long field; static String text() { return "other"; } }
    static class E implements Cloneable { int field; static String text() { return "other"; } }
    static final class F { int field; static String text() { return "other"; } }
    static class G { int field; static synchronized String text() { return "other"; } }
    record Pair(int left) {}

    interface Action { void run() throws Exception; }

    static void show(Action action) {
        try {
            action.run();
            System.out.println("done");
        } catch (Exception | LinkageError e) {
            System.out.println(e.getClass().getSimpleName() + (e instanceof UnsupportedOperationException ? e.getMessage().replaceAll(".* to", "") : ""));
        }
    }

    public static void main(String[] args) throws Exception {
        show(() -> Agent.become(A.class, B.class)); // prints: UnsupportedOperationException add a method
        show(() -> Agent.become(A.class, C.class)); // prints: UnsupportedOperationException delete a method
        show(() -> Agent.become(A.class, D.class)); // prints: UnsupportedOperationException change the schema (add/remove fields)
        show(() -> Agent.become(A.class, E.class)); // prints: UnsupportedOperationException change superclass or interfaces
        show(() -> Agent.become(A.class, F.class)); // prints: UnsupportedOperationException change the class modifiers
        show(() -> Agent.become(A.class, G.class)); // prints: UnsupportedOperationException change method modifiers
        byte[] pair = Agent.fileOf(Pair.class), file = Agent.fileOf(A.class), other = Agent.replace(file, "first", "other");
        show(() -> Agent.redefine(Pair.class, Agent.replace(pair, "left", "port"))); // prints: UnsupportedOperationException change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute
        show(() -> Agent.redefine(Pair.class, pair)); // prints: done
        show(() -> Agent.redefine(A.class, Agent.fileOf(B.class))); // prints: NoClassDefFoundError
        show(() -> Agent.redefine(A.class, Arrays.copyOf(other, 100))); // prints: ClassFormatError
        byte[] future = other.clone();
        future[7] = 120;
        show(() -> Agent.redefine(A.class, future)); // prints: UnsupportedClassVersionError
        byte[] unsound = Agent.prepend(other, "text()Ljava/lang/String;", code -> {
            code.visitInsn(Opcodes.FCONST_0);
            code.visitInsn(Opcodes.INEG);
            code.visitInsn(Opcodes.POP);
        });
        show(() -> Agent.redefine(A.class, unsound)); // prints: VerifyError
        show(() -> Agent.get().redefineClasses(new ClassDefinition(A.class, other), new ClassDefinition(B.class, file))); // prints: NoClassDefFoundError
        show(() -> Agent.get().retransformClasses(int[].class)); // prints: UnmodifiableClassException
        show(() -> Agent.get().retransformClasses(((Action) () -> {}).getClass())); // prints: UnmodifiableClassException
        System.out.println(A.text()); // prints: first
        show(() -> Agent.redefine(A.class, other)); // prints: done
        System.out.println(A.text()); // prints: other
    }
}
