// The type checker accepts and refuses what JVMS 4.10.1 says: stack maps, handlers, constructors, protected members.
import java.lang.invoke.MethodHandles;
import java.util.HexFormat;
import java.util.function.Consumer;

public class VerifierRules extends ClassFile {
    static final int TOP = 0, INT = 1, LONG = 4, UNINITIALIZED_THIS = 6, REFERENCE = 7, UNINITIALIZED = 8;
    static final int ONE_ITEM = 64, CHOP_1 = 250, APPEND_1 = 252, FULL = 255;
    static final String STRING = "java/lang/String", THROWABLE = "java/lang/Throwable", LIST = "java/util/AbstractList";

    VerifierRules() { super("Made"); }

    static void check(String label, Consumer<ClassFile> change) {
        ClassFile c = new ClassFile("Made");
        change.accept(c);
        judge(label, () -> new Loader(c).initialize("Made"));
    }

    static void code(String label, String type, Object... code) { check(label, c -> c.method(STATIC, "m", type, code)); }
    static void passes(String from, String to) { code(from + " as " + to, "(" + from + ")" + to, ALOAD_0, ARETURN); }
    static Object[] skip() { return new Object[] {ICONST_0, IFEQ, u2(4), NOP, RETURN}; } // The target is at 5.

    static void types() {
        passes("Ljava/lang/Integer;", "Ljava/lang/Number;");
        passes("Ljava/lang/Number;", "Ljava/lang/Integer;");
        passes("Ljava/lang/Object;", "Ljava/lang/Runnable;");
        passes("LAbsent;", "Ljava/lang/Runnable;");
        passes("LAbsent;", "Ljava/lang/Number;");
        passes("[I", "Ljava/lang/Cloneable;");
        passes("[I", "Ljava/lang/Runnable;");
        passes("[I", "[Ljava/lang/Object;");
        passes("[[I", "[Ljava/io/Serializable;");
        passes("[Z", "[B");
        passes("[Ljava/lang/String;", "[Ljava/lang/Object;");
        passes("[Ljava/lang/Object;", "[[Ljava/lang/Object;");
        code("baload from booleans", "([Z)I", ALOAD_0, ICONST_0, BALOAD, IRETURN);
        code("aaload from ints", "([I)V", ALOAD_0, ICONST_0, AALOAD, RETURN);
        code("aaload from null", "()[I", ACONST_NULL, ICONST_0, AALOAD, ARETURN);
        code("aaload of a row", "([[I)[I", ALOAD_0, ICONST_0, AALOAD, ARETURN);
        code("aastore of an int", "([[I)V", ALOAD_0, ICONST_0, ICONST_0, AASTORE, RETURN);
        code("length of an object", "(Ljava/lang/Object;)I", ALOAD_0, ARRAYLENGTH, IRETURN);
        code("array of no type", "()V", ICONST_0, NEWARRAY, 3, RETURN);
        check("too many dimensions", c -> c.method(STATIC, "m", "()V", ICONST_0, ICONST_0, MULTIANEWARRAY, c.type("[I"), 2, RETURN));
        check("array past 255 dimensions", c -> c.method(STATIC, "m", "()V", ICONST_0, ANEWARRAY, c.type("[".repeat(255) + "I"), RETURN));
        check("new array", c -> c.method(STATIC, "m", "()V", NEW, c.type("[I"), RETURN));
        check("ldc of text", c -> c.method(STATIC, "m", "()V", LDC_W, c.text("t"), RETURN));
        check("ldc2 of a string", c -> c.method(STATIC, "m", "()V", LDC2_W, c.string("t"), RETURN));
        code("constant past the pool", "()V", GETSTATIC, u2(999), RETURN);
    }

    static void slots() {
        code("dup of half a long", "()V", LCONST_0, DUP, RETURN);
        code("dup2 across a long", "()V", LCONST_0, ICONST_0, POP2, RETURN);
        code("dup into a long", "()V", LCONST_0, ICONST_0, DUP_X1, RETURN);
        code("swap with a long", "()V", LCONST_0, ICONST_0, SWAP, RETURN);
        code("dup2 of two ints", "()I", ICONST_0, ICONST_0, DUP2, IRETURN);
        code("dup2 past the stack", "()V", ICONST_0, LCONST_0, DUP2_X1, RETURN);
        code("long with its half replaced", "(J)J", ICONST_0, ISTORE, 1, LLOAD, 0, LRETURN);
        code("int under a long", "(II)I", LCONST_0, LSTORE, 0, ILOAD, 1, IRETURN);
        code("long in the last local", "()V", LCONST_0, LSTORE, 3, RETURN);
        code("local past the end", "()V", ICONST_0, WIDE, ISTORE, u2(4), RETURN);
        code("iinc of a float", "(F)V", IINC, 0, 1, RETURN);
        code("wide of no local", "()V", WIDE, NOP, u2(0), RETURN);
        code("cut instruction", "()V", RETURN, GOTO, 0);
        code("undefined opcode", "()V", 0xca, RETURN);
        code("value from a void method", "()V", ICONST_0, IRETURN);
        code("nothing from an int method", "()I", RETURN);
    }

    static void frames() {
        code("target without a frame", "()V", skip());
        code("dead code without a frame", "()V", RETURN, RETURN);
        check("same frame", c -> c.frame(5).method(STATIC, "m", "()V", skip()));
        check("frame inside an instruction", c -> c.frame(2).frame(2).method(STATIC, "m", "()V", skip()));
        check("frame with an unset local", c -> c.frame(APPEND_1, u2(5), INT).method(STATIC, "m", "()V", skip()));
        check("frame with a deeper stack", c -> c.frame(ONE_ITEM + 5, INT).method(STATIC, "m", "()V", skip()));
        check("chop of nothing", c -> c.frame(CHOP_1, u2(5)).method(STATIC, "m", "()V", skip()));
        check("reserved frame", c -> c.frame(128, u2(5)).method(STATIC, "m", "()V", skip()));
        check("cut frame", c -> c.frame(FULL, u2(5), u2(1)).method(STATIC, "m", "()V", skip()));
        check("too many locals", c -> c.frame(FULL, u2(5), u2(3), LONG, LONG, INT, u2(0)).method(STATIC, "m", "()V", skip()));
        check("chopped local", c -> c.frame(CHOP_1, u2(1)).method(STATIC, "m", "(I)I", NOP, ILOAD, 0, IRETURN));
        check("local changed in a loop", c -> c.frame(0).method(STATIC, "m", "(I)V", ACONST_NULL, ASTORE, 0, GOTO, u2(-3)));
        check("local changed between two jumps", c -> c.frame(11).method(STATIC, "m", "(I)V",
                ICONST_0, IFEQ, u2(10), ACONST_NULL, ASTORE, 0, ICONST_0, IFEQ, u2(3), RETURN));
        check("jump before the start", c -> c.method(STATIC, "m", "()V", GOTO, u2(-1)));
        check("sorted switch", c -> c.frame(28).method(STATIC, "m", "()V", ICONST_0, LOOKUPSWITCH, u2(0), u4(27), u4(2), u4(1), u4(27), u4(2), u4(27), RETURN));
        check("unsorted switch", c -> c.frame(28).method(STATIC, "m", "()V", ICONST_0, LOOKUPSWITCH, u2(0), u4(27), u4(2), u4(2), u4(27), u4(1), u4(27), RETURN));
        code("huge switch", "()V", ICONST_0, TABLESWITCH, u2(0), u4(0), u4(Integer.MIN_VALUE), u4(Integer.MAX_VALUE), RETURN);
        for (int version : new int[] {49, 50, 51}) {
            check("subroutine in " + version, c -> c.version(version).method(STATIC, "m", "()V", JSR, u2(4), RETURN, ASTORE, 0, RET, 0));
            check("no frames in " + version, c -> c.version(version).method(STATIC, "m", "()V", skip()));
        }
    }

    static void handlers() {
        check("handler", c -> c.handler(0, 1, 1, u2(0)).frame(ONE_ITEM + 1, REFERENCE, c.type(THROWABLE)).method(STATIC, "m", "()V", RETURN, ATHROW));
        check("handler of a string", c -> c.handler(0, 1, 1, c.type(STRING)).frame(ONE_ITEM + 1, REFERENCE, c.type(STRING)).method(STATIC, "m", "()V", RETURN, RETURN));
        check("handler without a frame", c -> c.handler(0, 1, 0, u2(0)).method(STATIC, "m", "()V", RETURN));
        for (int end : new int[] {2, 3, 4})
            check("local changed in a range ending at " + end, c -> c.handler(0, end, 4, u2(0)).frame(ONE_ITEM + 4, REFERENCE, c.type(THROWABLE))
                    .method(STATIC, "m", "(I)V", ACONST_NULL, ASTORE, 0, RETURN, ATHROW));
        // A constructor that throws has left its object half made, so a handler may not use it.
        for (byte[] local : new byte[][] {bytes(TOP), bytes(UNINITIALIZED, u2(0))})
            check("handler of a constructor call that " + (local[0] == TOP ? "forgets" : "keeps") + " the object", c -> c.handler(6, 9, 10, u2(0))
                    .frame(FULL, u2(10), u2(1), local, u2(1), REFERENCE, c.type(THROWABLE))
                    .method(STATIC, "m", "()V", NEW, c.type(OBJECT), DUP, ASTORE, 0, INVOKESPECIAL, c.methodRef(OBJECT, "<init>", "()V"), RETURN, ATHROW));
        check("handler of super()", c -> c.handler(1, 4, 5, u2(0)).frame(ONE_ITEM + 5, REFERENCE, c.type(THROWABLE))
                .method(0, "<init>", "()V", ALOAD_0, INVOKESPECIAL, c.methodRef(OBJECT, "<init>", "()V"), RETURN,
                        ALOAD_0, INVOKESPECIAL, c.methodRef(OBJECT, "<init>", "()V"), RETURN));
    }

    static void objects() {
        check("constructor of another class", c -> c.method(STATIC, "m", "()V", NEW, c.type(STRING), INVOKESPECIAL, c.methodRef(OBJECT, "<init>", "()V"), RETURN));
        check("constructor twice", c -> c.method(STATIC, "m", "()V", NEW, c.type(OBJECT), DUP, INVOKESPECIAL, c.methodRef(OBJECT, "<init>", "()V"),
                INVOKESPECIAL, c.methodRef(OBJECT, "<init>", "()V"), RETURN));
        check("initialized in a local", c -> c.method(STATIC, "m", "()Ljava/lang/Object;", NEW, c.type(OBJECT), DUP, ASTORE, 0,
                INVOKESPECIAL, c.methodRef(OBJECT, "<init>", "()V"), ALOAD_0, ARETURN));
        check("cast before construction", c -> c.method(STATIC, "m", "()V", NEW, c.type(OBJECT), CHECKCAST, c.type(OBJECT), RETURN));
        check("uninitialized from no new", c -> c.frame(ONE_ITEM + 1, UNINITIALIZED, u2(0)).method(STATIC, "m", "()V", RETURN, RETURN));
        check("constructor by invokevirtual", c -> c.method(STATIC, "m", "()V", ACONST_NULL, INVOKEVIRTUAL, c.methodRef(OBJECT, "<init>", "()V"), RETURN));
        check("skipping a superclass", c -> c.extend(LIST).method(0, "<init>", "()V", ALOAD_0, INVOKESPECIAL, c.methodRef(OBJECT, "<init>", "()V"), RETURN));
        check("frame that forgets this", c -> c.frame(FULL, u2(1), u2(1), TOP, u2(0)).method(0, "<init>", "()V", NOP, RETURN));
        for (String field : new String[] {"own", "other"})
            check(field + " field before super()", c -> c.field(0, "own", "I").method(0, "<init>", "()V", ALOAD_0, ICONST_0, PUTFIELD, c.fieldRef("Made", field, "I"),
                    ALOAD_0, INVOKESPECIAL, c.methodRef(OBJECT, "<init>", "()V"), RETURN));
        check("invokespecial on a stranger", c -> c.method(0, "m", "(Ljava/lang/Object;)I", ALOAD_1, INVOKESPECIAL, c.methodRef(OBJECT, "hashCode", "()I"), IRETURN));
        check("invokespecial of a stranger", c -> c.method(0, "m", "()I", ALOAD_0, INVOKESPECIAL, c.methodRef(STRING, "length", "()I"), IRETURN));
        check("indirect superinterface", c -> c.extend(LIST).method(0, "m", "()I", ALOAD_0, INVOKESPECIAL, c.interfaceRef("java/util/List", "size", "()I"), IRETURN));
        check("wrong interface count", c -> c.method(0, "m", "()V", ALOAD_0, INVOKEINTERFACE, c.interfaceRef("java/lang/Runnable", "run", "()V"), 2, 0, RETURN));
        check("wrong argument", c -> c.method(STATIC, "m", "()V", ICONST_0, FCONST_0, INVOKESTATIC, c.methodRef("Made", "n", "(II)V"), RETURN));
        for (String type : new String[] {"LMade;", "Ljava/util/ArrayList;"})
            check("protected field of " + type, c -> c.extend(LIST).method(STATIC, "m", "(" + type + ")I", ALOAD_0, GETFIELD, c.fieldRef(LIST, "modCount", "I"), IRETURN));
        for (String type : new String[] {"LMade;", "Ljava/lang/String;", "[I"})
            check("clone of " + type, c -> c.method(STATIC, "m", "(" + type + ")V", ALOAD_0, INVOKEVIRTUAL, c.methodRef(OBJECT, "clone", "()Ljava/lang/Object;"), RETURN));
        check("protected constructor", c -> c.extend(LIST).method(STATIC, "m", "()V", NEW, c.type(LIST), INVOKESPECIAL, c.methodRef(LIST, "<init>", "()V"), RETURN));
    }

    static Class<?> hidden(ClassFile c) throws Exception { return MethodHandles.lookup().defineHiddenClass(c.toBytes(), true).lookupClass(); }

    // Hidden classes are numbered in turn, so one can spell its own name. That name is some other class's.
    static Object guessOwnName(int version) throws Exception {
        long next = Long.parseLong(hidden(new ClassFile("H")).getName().substring("H/0x".length()), 16) + 1;
        return hidden(new ClassFile("H").version(version).method(0, "m", "()LH+0x".concat(HexFormat.of().toHexDigits(next)).concat(";"), ALOAD_0, ARETURN));
    }

    public static void main(String[] args) {
        types();
        slots();
        frames();
        handlers();
        objects();
        for (int version : new int[] {49, 61}) {
            judge("hidden class by name in " + version, () -> guessOwnName(version));
            ClassFile c = new ClassFile("H").version(version).constructor().field(0, "f", "I");
            byte[] self = c.self = c.type("H"), field = c.constant(9, self, c.constant(12, c.text("f"), c.text("I")));
            judge("hidden class by index in " + version, () -> hidden(c.method(0, "m", "()I", ALOAD_0, CHECKCAST, self, GETFIELD, field, IRETURN)));
        }
    }
}
