// The largest legal classes, and deep hierarchies, load and verify. Anything worse than near-linear would not finish.
// options: -Xmx128m
// skip: small plain eager hotspot (it tests the class loader and its limits)
import java.util.*;

public class LargeClasses extends ClassFile {
    LargeClasses() { super("Made"); }

    static void check(String label, ClassFile c) { judge(label, () -> new Loader(c).initialize(c.name)); }

    public static void main(String[] args) throws Exception {
        ClassFile members = new ClassFile("Members");
        for (int i = 0; i < 65000; i++) members.field(i % 2 * STATIC, "m" + i, "J").method(NATIVE, "m" + i, "()V");
        check("members", members); // prints: members: accepted

        ClassFile pool = new ClassFile("Pool");
        byte[] longName = pool.text("x".repeat(60000));
        for (int i = 0; i < 65000; i++) pool.constant(7, longName);
        check("constants", pool); // prints: constants: accepted

        ClassFile frames = new ClassFile("Frames");
        frames.maxLocals = 65535;
        frames.frame(255, u2(0), u2(65535), new byte[65535], u2(0));
        List<Object> code = new ArrayList<>();
        for (int i = 0; i < 21000; i++) {
            code.add(bytes(GOTO, u2(3)));
            frames.frame(2);
        }
        check("frames", frames.method(STATIC, "m", "()V", code, RETURN)); // prints: frames: accepted

        ClassFile handlers = new ClassFile("Handlers");
        for (int i = 0; i < 65000; i++) handlers.handler(i, 65000, 65001, u2(0));
        handlers.frame(247, u2(65001), 7, handlers.type("java/lang/Throwable"));
        check("handlers", handlers.method(STATIC, "m", "()V", new byte[65000], RETURN, ATHROW)); // prints: handlers: accepted

        // Without stack maps this would take gigabytes. HotSpot tries.
        ClassFile old = new ClassFile("Old").version(49);
        old.maxLocals = 65535;
        List<byte[]> stores = Collections.nCopies(10000, bytes(ICONST_0, ISTORE, 0, ACONST_NULL, ASTORE, 0));
        check("old", old.method(STATIC, "m", "()V", ICONST_0, WIDE, ISTORE, u2(65534), stores, RETURN)); // prints: old: VerifyError

        // There are 2^60 paths from the last interface to the first.
        List<ClassFile> lattice = new ArrayList<>();
        for (int i = 0; i < 120; i++) {
            ClassFile c = new ClassFile("I" + i).flags(PUBLIC_INTERFACE).signedMethod(PUBLIC, "m" + i);
            lattice.add(i < 2 ? c : c.implement("I" + (i / 2 * 2 - 1)).implement("I" + (i / 2 * 2 - 2)));
        }
        ClassFile user = new ClassFile("User").extend("Base").implement("I119");
        lattice.add(new ClassFile("Base").field(STATIC, "far", "I"));
        lattice.add(user.method(STATIC, "<clinit>", "()V", GETSTATIC, user.fieldRef("User", "far", "I"), RETURN));
        judge("lattice", () -> new Loader(lattice.toArray(ClassFile[]::new)).initialize("User")); // prints: lattice: accepted

        // The same, while the first interface is being initialized.
        ClassFile first = lattice.get(0);
        first.method(STATIC, "<clinit>", "()V", NEW, first.type("User"), RETURN);
        judge("from within", () -> new Loader(lattice.toArray(ClassFile[]::new)).initialize("I0")); // prints: from within: accepted

        Loader loader = new Loader();
        for (int i = 0; i < 3000; i++) {
            loader.define("C" + i, new ClassFile("C" + i).extend(i == 0 ? OBJECT : "C" + (i - 1)).constructor().signedMethod(PUBLIC, "toString").toBytes());
            loader.initialize("C" + i);
        }
        System.out.println(loader.initialize("C2999").getConstructor().newInstance()); // prints: C2999
    }
}
