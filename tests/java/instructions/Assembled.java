// jars: asm
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The instructions and shapes that javac never emits. Given a folder, it leaves the classes that it makes there. */
public class Assembled {
    static Path folder;
    static int classes;

    /** Makes a class with a method `static Object run()` whose code leaves its result on the stack, and calls it. */
    static Object run(int version, Consumer<MethodVisitor> body) throws Exception {
        String name = "Assembled" + classes++;
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(version, ACC_PUBLIC, name, null, "java/lang/Object", null);
        writer.visitField(ACC_STATIC, "flag", "Z", null, null);
        for (int i = 0; i < 300; i++) writer.newConst(1_000_000 + i); // So that ldc needs its wide form.
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()Ljava/lang/Object;", null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        if (folder != null) Files.write(folder.resolve(name + ".class"), writer.toByteArray());
        return MethodHandles.lookup().defineClass(writer.toByteArray()).getMethod("run").invoke(null);
    }

    static void box(MethodVisitor code, String type) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/String", "valueOf", "(" + type + ")Ljava/lang/String;", false);
    }

    /** Pushes 1, 2, ... as the types `before`, applies the instruction, and lists the stack of types `after`. */
    static Object shuffle(String before, int opcode, String after) throws Exception {
        return run(V1_5, code -> {
            for (int i = 0; i < before.length(); i++) code.visitLdcInsn(before.charAt(i) == 'J' ? (Object) (i + 1L) : (Object) (i + 1));
            code.visitInsn(opcode);
            code.visitLdcInsn("");
            code.visitVarInsn(ASTORE, 0);
            for (int i = after.length() - 1; i >= 0; i--) {
                box(code, after.substring(i, i + 1));
                code.visitVarInsn(ALOAD, 0);
                code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "concat", "(Ljava/lang/String;)Ljava/lang/String;", false);
                code.visitVarInsn(ASTORE, 0);
            }
            code.visitVarInsn(ALOAD, 0);
        });
    }

    static Object throughWideLocal(Object value, String descriptor) throws Exception {
        Type type = Type.getType(descriptor);
        return run(V1_5, code -> {
            code.visitLdcInsn(value);
            code.visitVarInsn(type.getOpcode(ISTORE), 400);
            if (value instanceof Integer) code.visitIincInsn(400, -30_000);
            code.visitVarInsn(type.getOpcode(ILOAD), 400);
            box(code, descriptor);
        });
    }

    /** Calls a subroutine twice, across `distance` bytes of code, with its return address in local `slot`. */
    static Object subroutine(int distance, int slot) throws Exception {
        return run(V1_5, code -> {
            Label routine = new Label(), end = new Label();
            code.visitInsn(ICONST_1);
            code.visitVarInsn(ISTORE, 0);
            code.visitJumpInsn(JSR, routine);
            code.visitJumpInsn(JSR, routine);
            code.visitJumpInsn(GOTO, end);
            for (int i = 0; i < distance; i++) code.visitInsn(NOP);
            code.visitLabel(routine);
            code.visitVarInsn(ASTORE, slot);
            code.visitIincInsn(0, 20);
            code.visitVarInsn(RET, slot);
            code.visitLabel(end);
            code.visitVarInsn(ILOAD, 0);
            box(code, "I");
        });
    }

    /** The comparison's own result, which javac only ever branches on. */
    static Object compare(Object a, Object b, int opcode) throws Exception {
        return run(V1_5, code -> {
            code.visitLdcInsn(a);
            code.visitLdcInsn(b);
            code.visitInsn(opcode);
            box(code, "I");
        });
    }

    static Object constant(Object value) throws Exception {
        return run(V11, code -> code.visitLdcInsn(value));
    }

    static Object storeInBoolean(int value) throws Exception {
        String owner = "Assembled" + classes;
        return run(V1_5, code -> {
            code.visitLdcInsn(value);
            code.visitFieldInsn(PUTSTATIC, owner, "flag", "Z");
            code.visitFieldInsn(GETSTATIC, owner, "flag", "Z");
            box(code, "I");
        });
    }

    static String make(MethodHandles.Lookup lookup, String name, Class<?> type, int number) {
        return name + number;
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) folder = Path.of(args[0]);
        System.out.println(shuffle("II", NOP, "II") + " " + shuffle("II", SWAP, "II") + " " + shuffle("II", POP, "I")); // prints: 12 21 1
        System.out.println(shuffle("III", POP2, "I") + " " + shuffle("IJ", POP2, "I")); // prints: 1 1
        System.out.println(shuffle("II", DUP, "III") + " " + shuffle("II", DUP_X1, "III")); // prints: 122 212
        System.out.println(shuffle("III", DUP_X2, "IIII") + " " + shuffle("JI", DUP_X2, "IJI")); // prints: 3123 212
        System.out.println(shuffle("II", DUP2, "IIII") + " " + shuffle("IJ", DUP2, "IJJ")); // prints: 1212 122
        System.out.println(shuffle("III", DUP2_X1, "IIIII") + " " + shuffle("IJ", DUP2_X1, "JIJ")); // prints: 23123 212
        System.out.println(shuffle("IIII", DUP2_X2, "IIIIII") + " " + shuffle("IIJ", DUP2_X2, "JIIJ")); // prints: 341234 3123
        System.out.println(shuffle("JII", DUP2_X2, "IIJII") + " " + shuffle("JJ", DUP2_X2, "JJJ")); // prints: 23123 212
        System.out.println(throughWideLocal(7, "I") + " " + throughWideLocal(1L << 40, "J") + " " + throughWideLocal(0.5f, "F")); // prints: -29993 1099511627776 0.5
        System.out.println(throughWideLocal(0.25, "D") + " " + throughWideLocal("text", "Ljava/lang/Object;")); // prints: 0.25 text
        System.out.println(subroutine(0, 1) + " " + subroutine(40_000, 300)); // prints: 41 41
        System.out.println(compare(1L, 2L, LCMP) + " " + compare(2L, 2L, LCMP) + " " + compare(1L << 40, 2L, LCMP)); // prints: -1 0 1
        System.out.println(compare(Float.NaN, 1f, FCMPL) + " " + compare(Float.NaN, 1f, FCMPG) + " " + compare(0f, -0f, FCMPG)); // prints: -1 1 0
        System.out.println(compare(1d, Double.NaN, DCMPL) + " " + compare(1d, Double.NaN, DCMPG) + " " + compare(1d, 2d, DCMPG)); // prints: -1 1 -1
        System.out.println(storeInBoolean(2) + " " + storeInBoolean(3)); // prints: 0 1
        System.out.println(constant(Type.getType("[[J")) + " " + constant(Type.getMethodType("(IJ)V"))); // prints: class [[J (int,long)void
        Handle make = new Handle(H_INVOKESTATIC, "Assembled", "make",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;I)Ljava/lang/String;", false);
        System.out.println(constant(make)); // prints: MethodHandle(Lookup,String,Class,int)String
        System.out.println(constant(new ConstantDynamic("answer", "Ljava/lang/String;", make, 42))); // prints: answer42
    }
}
