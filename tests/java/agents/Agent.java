// Attaches to its own VM, as mocking libraries do, and edits class files.
// helper: the other tests get their Instrumentation from it
// jars: asm
import com.sun.tools.attach.VirtualMachine;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.objectweb.asm.*;

public class Agent {
    private static volatile Instrumentation given;

    public static void agentmain(String options, Instrumentation instrumentation) { given = instrumentation; }

    static Instrumentation get() throws Exception {
        if (given != null) return given;
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", "Agent");
        for (String can : new String[] {"Redefine-Classes", "Retransform-Classes", "Set-Native-Method-Prefix"})
            manifest.getMainAttributes().putValue("Can-" + can, "true");
        Path jar = Files.createTempFile("agent", ".jar");
        try {
            new JarOutputStream(Files.newOutputStream(jar), manifest).close();
            VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
            self.loadAgent(jar.toString());
            self.detach();
        } finally {
            Files.delete(jar);
        }
        return given;
    }

    static byte[] fileOf(Class<?> type) throws Exception {
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        }
    }

    static void redefine(Class<?> type, byte[] file) throws Exception { get().redefineClasses(new ClassDefinition(type, file)); }

    /** Replaces text in the constant pool with other text of the same length. */
    static byte[] replace(byte[] file, String from, String to) {
        return new String(file, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Gives `type` the file of `like`, whose name is as long. */
    static void become(Class<?> type, Class<?> like) throws Exception {
        redefine(type, replace(fileOf(like), like.getName(), type.getName()));
    }

    /** ASM refuses versions newer than itself, so it is shown an older one. */
    static byte[] edit(byte[] file, UnaryOperator<ClassVisitor> editor) {
        byte[] older = file.clone();
        older[7] = (byte) Math.min(file[7], Opcodes.V17);
        ClassReader reader = new ClassReader(older);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(editor.apply(writer), 0);
        byte[] edited = writer.toByteArray();
        edited[7] = file[7];
        return edited;
    }

    /** Puts instructions at the start of the method with this name and descriptor. */
    static byte[] prepend(byte[] file, String method, Consumer<MethodVisitor> instructions) {
        return edit(file, next -> new ClassVisitor(Opcodes.ASM9, next) {
            @Override public MethodVisitor visitMethod(int flags, String name, String type, String generic, String[] thrown) {
                MethodVisitor body = super.visitMethod(flags, name, type, generic, thrown);
                return !method.equals(name + type) ? body : new MethodVisitor(api, body) {
                    @Override public void visitCode() { instructions.accept(mv); }
                };
            }
        });
    }
}
