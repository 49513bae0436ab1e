// Errors of loading, resolution and selection have HotSpot's messages.
// also: always
import java.util.function.Function;

public class LinkageMessages extends ClassFile {
    static final String TEXT = "()Ljava/lang/String;";

    LinkageMessages() { super("Made"); }

    static ClassFile face(String name) { return new ClassFile(name).flags(PUBLIC_INTERFACE); }

    static ClassFile library() {
        return new ClassFile("p/Lib").constructor().field(PUBLIC, "own", "I").field(PUBLIC | STATIC | FINAL, "fixed", "I")
                .field(PRIVATE | STATIC, "secret", "I").signedMethod(PUBLIC, "own").signedMethod(PUBLIC | STATIC, "shared")
                .signedMethod(PROTECTED | STATIC, "guarded").signedMethod(PUBLIC | FINAL, "last");
    }

    static void load(String label, ClassFile... files) { show(label, () -> new Loader(files).initialize(files[0].name)); }

    static void run(String label, Function<ClassFile, byte[]> code, ClassFile... others) {
        ClassFile user = new ClassFile("User").field(STATIC | FINAL, "mine", "I");
        user.method(PUBLIC | STATIC, "run", "()V", code.apply(user), RETURN);
        show(label, () -> new Loader(new Loader(library()), join(user, others)).initialize("User").getMethod("run").invoke(null));
    }

    static ClassFile[] join(ClassFile first, ClassFile[] rest) {
        ClassFile[] all = java.util.Arrays.copyOf(rest, rest.length + 1);
        all[rest.length] = first;
        return all;
    }

    static void call(String label, ClassFile... others) {
        run(label, c -> bytes(NEW, c.type("Actor"), DUP, INVOKESPECIAL, c.methodRef("Actor", "<init>", "()V"),
                INVOKEINTERFACE, c.interfaceRef("Role", "act", TEXT), 1, 0), others);
    }

    public static void main(String[] args) {
        load("missing superclass", new ClassFile("A").extend("Absent"));
        load("own superclass", new ClassFile("A").extend("B"), new ClassFile("B").extend("A"));
        load("final superclass", new ClassFile("A").extend("java/lang/String"));
        load("interface as superclass", new ClassFile("A").extend("java/lang/Runnable"));
        load("class as interface", new ClassFile("A").implement("java/lang/Number"));
        load("hidden superclass", new ClassFile("A").extend("p/B"), new ClassFile("p/B").flags(ABSTRACT));
        load("hidden superinterface", new ClassFile("A").implement("p/B"), face("p/B").flags(INTERFACE | ABSTRACT));
        load("unexported superclass", new ClassFile("A").extend("sun/net/www/URLConnection"));
        load("final method", new ClassFile("A").extend("p/Lib").signedMethod(PUBLIC, "last"), library());
        load("sealed interface", new ClassFile("A").implement("java/lang/constant/ConstantDesc"));
        ClassFile sealed = new ClassFile("S");
        sealed.with("PermittedSubclasses", u2(1), sealed.type("B"));
        load("sealed class", new ClassFile("A").extend("S"), sealed);
        load("permitted class", new ClassFile("B").extend("S"), sealed);
        Loader loader = new Loader(library());
        show("defined twice", () -> loader.define(loader.initialize("p.Lib").getName(), library().toBytes()));

        run("missing field", c -> bytes(GETSTATIC, c.fieldRef("p/Lib", "gone", "I")));
        run("instance field", c -> bytes(GETSTATIC, c.fieldRef("p/Lib", "own", "I")));
        run("static field", c -> bytes(ACONST_NULL, GETFIELD, c.fieldRef("p/Lib", "fixed", "I")));
        run("private field", c -> bytes(GETSTATIC, c.fieldRef("p/Lib", "secret", "I")));
        run("other's final field", c -> bytes(ICONST_0, PUTSTATIC, c.fieldRef("p/Lib", "fixed", "I")));
        run("own final field", c -> bytes(ICONST_0, PUTSTATIC, c.fieldRef("User", "mine", "I")));
        run("missing method", c -> bytes(ACONST_NULL, LCONST_0, INVOKESTATIC, c.methodRef("p/Lib", "gone", "([[Ljava/lang/String;J)[I")));
        run("instance method", c -> bytes(INVOKESTATIC, c.methodRef("p/Lib", "own", TEXT)));
        run("static method", c -> bytes(ACONST_NULL, INVOKEVIRTUAL, c.methodRef("p/Lib", "shared", TEXT)));
        run("protected method", c -> bytes(INVOKESTATIC, c.methodRef("p/Lib", "guarded", TEXT)));
        run("class for interface", c -> bytes(ACONST_NULL, INVOKEINTERFACE, c.interfaceRef("p/Lib", "own", TEXT), 1, 0));
        run("interface for class", c -> bytes(ACONST_NULL, INVOKEVIRTUAL, c.methodRef("java/lang/Runnable", "run", "()V")));
        run("wrong kind of constant", c -> bytes(INVOKESTATIC, c.interfaceRef("p/Lib", "shared", TEXT)));
        run("inherited constructor", c -> bytes(NEW, c.type("Bare"), INVOKESPECIAL, c.methodRef("Bare", "<init>", "()V")), new ClassFile("Bare"));
        run("hidden class", c -> bytes(LDC_W, c.type("[Lq/B;")), new ClassFile("q/B").flags(0));
        run("unexported class", c -> bytes(LDC_W, c.type("jdk/internal/misc/VM")));
        run("handle of nothing", c -> bytes(LDC_W, c.constant(15, 6, c.methodRef("p/Lib", "gone", "(LAbsent;)V"))));
        run("missing array", c -> bytes(LDC_W, c.type("[[LAbsent;")));

        ClassFile role = face("Role").method(PUBLIC | ABSTRACT, "act", TEXT);
        call("not implemented", role, new ClassFile("Actor").constructor());
        call("no method", role, new ClassFile("Actor").constructor().implement("Role"));
        call("method not public", role, new ClassFile("Actor").constructor().implement("Role").signedMethod(0, "act"));
        call("abstract in a superclass", role, new ClassFile("Base").flags(ABSTRACT).constructor().method(PUBLIC | ABSTRACT, "act", TEXT),
                new ClassFile("Actor").extend("Base").constructor().implement("Role"));
        run("two defaults", c -> bytes(NEW, c.type("Actor"), DUP, INVOKESPECIAL, c.methodRef("Actor", "<init>", "()V"),
                INVOKEVIRTUAL, c.methodRef("Actor", "act", TEXT)), face("Role").signedMethod(PUBLIC, "act"), face("Rival").signedMethod(PUBLIC, "act"),
                new ClassFile("Actor").constructor().implement("Role").implement("Rival"));
    }
}
