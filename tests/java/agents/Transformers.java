// Transformers at load and on retransformation, what reflection says afterwards, and the rest of Instrumentation.
// jars: asm
// options: -Djdk.attach.allowAttachSelf=true
// skip: hotspot (before 20 it retransforms from the bytes that a redefinition has replaced)
import java.lang.annotation.*;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.function.UnaryOperator;
import org.objectweb.asm.*;

public class Transformers {
    static class Late { static String text() { return "a b c"; } }

    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE_USE})
    @interface Note { String[] value(); long size() default 1; }
    static class N1 { @Note("before") void noted(int count) {} }
    static class N2 { void noted(@Note(value = "there", size = 7) int count) throws @Note("thrown") Error { System.gc(); } }

    static ClassFileTransformer on(String wanted, UnaryOperator<byte[]> edit) {
        return new ClassFileTransformer() {
            @Override public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
                return wanted.equals(name) ? edit.apply(file) : null;
            }
        };
    }

    /** Wraps the static native `update(II)I` in a method that adds one to its result. */
    static byte[] wrapNative(byte[] file) {
        return Agent.edit(file, next -> new ClassVisitor(Opcodes.ASM9, next) {
            @Override public MethodVisitor visitMethod(int flags, String name, String type, String generic, String[] thrown) {
                if (!(name + type).equals("update(II)I")) return super.visitMethod(flags, name, type, generic, thrown);
                MethodVisitor code = super.visitMethod(flags & ~Opcodes.ACC_NATIVE, name, type, null, null);
                code.visitVarInsn(Opcodes.ILOAD, 0);
                code.visitVarInsn(Opcodes.ILOAD, 1);
                code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/util/zip/Adler32", "inner$update", type, false);
                code.visitInsn(Opcodes.ICONST_1);
                code.visitInsn(Opcodes.IADD);
                code.visitInsn(Opcodes.IRETURN);
                code.visitMaxs(0, 0);
                return super.visitMethod(flags, "inner$" + name, type, null, null);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        Instrumentation agent = Agent.get();
        ClassFileTransformer again = on("Transformers$Late", file -> Agent.replace(file, "A b", "A B"));
        ClassFileTransformer once = on("Transformers$Late", file -> Agent.replace(file, "a b", "A b"));
        agent.addTransformer(again, true);
        agent.addTransformer(once, false);
        System.out.println(Late.text()); // prints: A B c
        agent.removeTransformer(again);
        agent.removeTransformer(once);
        agent.addTransformer(on("Transformers$Late", file -> Agent.replace(file, "b c", "b C")), true);
        agent.retransformClasses(Late.class);
        System.out.println(Late.text()); // prints: A b C
        Agent.redefine(Late.class, Agent.replace(Agent.fileOf(Late.class), "a b", "x b"));
        agent.retransformClasses(Late.class);
        System.out.println(Late.text()); // prints: x b C

        Method stale = N1.class.getDeclaredMethod("noted", int.class);
        Agent.become(N1.class, N2.class);
        Method fresh = N1.class.getDeclaredMethod("noted", int.class);
        Note note = (Note) fresh.getParameterAnnotations()[0][0], thrown = fresh.getAnnotatedExceptionTypes()[0].getAnnotation(Note.class);
        System.out.println(stale.getAnnotation(Note.class).value()[0] + " " + fresh.getAnnotation(Note.class)); // prints: before null
        System.out.println(note.value()[0] + " " + note.size() + " " + thrown.value()[0]); // prints: there 7 thrown

        ClassFileTransformer wrapper = on("java/util/zip/Adler32", Transformers::wrapNative);
        agent.addTransformer(wrapper, false);
        agent.setNativeMethodPrefix(wrapper, "inner$");
        java.util.zip.Adler32 sum = new java.util.zip.Adler32();
        sum.update(2);
        System.out.println(Long.toHexString(sum.getValue())); // prints: 30004

        List<Class<?>> all = List.of(agent.getAllLoadedClasses()), own = List.of(agent.getInitiatedClasses(Late.class.getClassLoader()));
        System.out.println(all.containsAll(List.of(Late.class, String[].class)) + " " + all.contains(int.class)); // prints: true false
        System.out.println(own.contains(Late.class) + " " + List.of(agent.getInitiatedClasses(null)).contains(Late.class)); // prints: true false
        System.out.println(own.stream().anyMatch(Class::isHidden) + " " + all.stream().anyMatch(Class::isHidden)); // prints: false true
        System.out.println(agent.getObjectSize(new long[100]) + " " + agent.isModifiableClass(String.class)); // prints: 816 true
    }
}
