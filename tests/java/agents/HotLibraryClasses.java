// What an agent does to the class library holds in machine code too, and a loop that spins still sees a change.
// jars: asm
// options: -Djdk.attach.allowAttachSelf=true
import org.objectweb.asm.*;

public class HotLibraryClasses {
    static final int ROUNDS = 300_000;
    static boolean ready;

    /** Has a method take the int in `slot` for `value` whenever it is `key`. */
    static void swap(String type, String method, int slot, int key, int value) throws Exception {
        Class<?> changed = Class.forName(type);
        Agent.redefine(changed, Agent.prepend(Agent.fileOf(changed), method, code -> {
            Label others = new Label();
            code.visitVarInsn(Opcodes.ILOAD, slot);
            code.visitIntInsn(Opcodes.SIPUSH, key);
            code.visitJumpInsn(Opcodes.IF_ICMPNE, others);
            code.visitIntInsn(Opcodes.SIPUSH, value);
            code.visitVarInsn(Opcodes.ISTORE, slot);
            code.visitLabel(others);
            code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
            code.visitInsn(Opcodes.NOP);
        }));
    }

    static int letters(char c) {
        int count = 0;
        for (int i = 0; i < ROUNDS; i++) count += Character.isLetter((int) c) ? 1 : 0;
        return count;
    }

    static int marks(String text) {
        int count = 0;
        for (int i = 0; i < ROUNDS; i++) count += text.charAt(9_999) == '!' ? 1 : 0;
        return count;
    }

    public static void main(String[] args) throws Exception {
        Agent.get();
        for (int i = 0; i < 20; i++) letters('q');
        swap("java.lang.CharacterData", "of(I)Ljava/lang/CharacterData;", 0, 'q', -1);
        System.out.println(letters('q')); // prints: 0
        swap("java.lang.StringLatin1", "charAt([BI)C", 1, 9_999, 0);
        System.out.println(marks("!" + " ".repeat(10_000))); // prints: 300000

        Agent.get().retransformClasses(Thread.class);
        Thread spinner = new Thread(() -> {
            while (!ready) Thread.onSpinWait();
        });
        spinner.setDaemon(true);
        spinner.start();
        Thread.sleep(200);
        ready = true;
        spinner.join(5_000);
        System.out.println(spinner.isAlive()); // prints: false
    }
}
