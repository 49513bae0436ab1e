// The JDK's own classes can be changed, also where a leaf, an intrinsic or a common call site did their work.
// jars: asm
// options: -Djdk.attach.allowAttachSelf=true
// skip: hotspot (its intrinsics go on standing in)
import java.util.function.Supplier;
import org.objectweb.asm.Opcodes;

public class LibraryClasses implements Opcodes {
    static final int MARK = 123_456_789;

    /** Makes a static method throw ArithmeticException when its int argument in `slot` is the mark. */
    static void trap(String className, String method, int slot) throws Exception {
        Class<?> type = Class.forName(className);
        Agent.redefine(type, Agent.prepend(Agent.fileOf(type), method, code -> {
            code.visitInsn(ICONST_1);
            code.visitVarInsn(ILOAD, slot);
            code.visitLdcInsn(MARK);
            code.visitInsn(ISUB);
            code.visitInsn(IDIV);
            code.visitInsn(POP);
        }));
    }

    static String thrower(Supplier<Object> action) {
        try {
            return "" + action.get();
        } catch (ArithmeticException e) {
            return e.getStackTrace()[0].getMethodName();
        }
    }

    static int zeros(int value) { return Integer.numberOfLeadingZeros(value); }
    static String joined(int value) { return "is " + value; }
    static String text(int value) { return Integer.toString(value); }

    /** Its frame has run the concatenation once when the change comes. */
    static Object trapWithinColdLoop() throws Exception {
        var seen = new java.util.ArrayList<String>();
        for (int value = MARK; seen.size() < 2;) {
            if (seen.size() == 1)
                trap(Runtime.version().feature() < 25 ? "java.lang.Integer" : "jdk.internal.util.DecimalDigits", "stringSize(I)I", 0);
            try {
                seen.add("is " + value);
            } catch (ArithmeticException e) {
                seen.add(e.getStackTrace()[0].getMethodName());
            }
        }
        return seen;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20_000; i++) Integer.reverseBytes(zeros(i) + joined(i).length() + text(i).length());
        System.out.println(zeros(MARK) + " " + joined(MARK)); // prints: 5 is 123456789

        trap("java.lang.Integer", "numberOfLeadingZeros(I)I", 0);
        for (int i = 0; i < 20_000; i++) zeros(i);
        System.out.println(thrower(() -> zeros(MARK)) + " " + zeros(1)); // prints: numberOfLeadingZeros 31
        trap("java.lang.Integer", "reverseBytes(I)I", 0);
        System.out.println(thrower(() -> Integer.reverseBytes(MARK)) + " " + zeros(MARK)); // prints: reverseBytes 5

        // Both the leaf of toString and the concatenation did this method's work.
        System.out.println(trapWithinColdLoop()); // prints: [is 123456789, stringSize]
        System.out.println(thrower(() -> text(MARK))); // prints: stringSize
        System.out.println(thrower(() -> joined(MARK))); // prints: stringSize
        System.out.println(joined(7)); // prints: is 7

        Agent.get().retransformClasses(Object.class, String.class, Thread.class, Class.class);
        System.out.println(new Object().equals("text") + " " + "text".hashCode()); // prints: false 3556653
    }
}
