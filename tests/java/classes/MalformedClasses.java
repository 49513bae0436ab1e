// Class files that break the format's rules are refused with the specified error.
import java.util.*;
import java.util.function.Consumer;

public class MalformedClasses extends ClassFile {
    MalformedClasses() { super("Made"); }

    static void check(String label, Consumer<ClassFile> change) {
        ClassFile c = new ClassFile("Made");
        change.accept(c);
        judge(label, () -> new Loader().define(null, c.toBytes()));
    }

    static void local(ClassFile c, int length, String type) {
        byte[] table = c.attribute("LocalVariableTable", u2(1), u2(0), u2(length), c.text("x"), c.text(type), u2(0));
        c.methods.add(bytes(u2(STATIC), c.text("m"), c.text("()V"), u2(1), c.attribute("Code", u2(0), u2(1), u4(1), RETURN, u2(0), u2(1), table)));
    }

    static byte[] sample() {
        ClassFile c = new ClassFile("Made").implement("java/lang/Runnable").constructor();
        c.field(STATIC, "text", "Ljava/lang/String;", c.attribute("ConstantValue", c.string("value")));
        return c.with("SourceFile", c.text("Made.java")).toBytes();
    }

    public static void main(String[] args) {
        byte[] whole = sample();
        Set<String> errors = new TreeSet<>();
        for (int length = 0; length < whole.length; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            errors.add(outcome(() -> new Loader().define("Made", part)).getClass().getSimpleName());
        }
        System.out.println("every truncation: " + errors);
        show("whole", () -> new Loader().define("Made", whole));
        show("half", () -> new Loader().define("Made", Arrays.copyOf(whole, 40)));
        show("extra byte", () -> new Loader().define("Made", bytes(whole, 0)));
        show("magic", () -> new Loader().define("Made", bytes(u4(1), Arrays.copyOfRange(whole, 4, whole.length))));
        show("wrong name", () -> new Loader().define("Other", whole));
        check("too new", c -> c.version(45 + Runtime.version().feature()));
        show("too old", () -> new Loader().define("Made", new ClassFile("Made").version(44).toBytes()));
        show("under java/", () -> new Loader().define(null, new ClassFile("java/lang/Made").toBytes()));
        judge("only a header", () -> new Loader().define("Made", bytes(u4(0xcafebabe), u2(0), u2(200))));
        check("preview", c -> c.version(44 + Runtime.version().feature()).minor = 0xffff);
        check("minor version", c -> c.minor = 1);
        check("old minor version", c -> c.version(45).minor = 3);

        check("unknown tag", c -> c.constant(2, u2(0)));
        check("long in the last slot", c -> { c.type(c.name); c.constant(5, u4(0), u4(0)); });
        check("zero byte in text", c -> c.text("a\0"));
        check("cut character", c -> c.text("\u00e2\u0082"));
        check("overlong character", c -> c.text("\u00c1\u0081"));
        check("old overlong character", c -> c.version(47).text("\u00c1\u0081"));
        check("class named by a class", c -> c.constant(7, c.type("A")));
        check("index past the pool", c -> c.constant(8, u2(999)));
        check("dotted class name", c -> c.type("a.B"));
        check("empty package", c -> c.type("a//B"));
        check("array of void", c -> c.type("[V"));
        check("255 dimensions", c -> c.type("[".repeat(255) + "I"));
        check("256 dimensions", c -> c.type("[".repeat(256) + "I"));
        check("field with a method's type", c -> c.fieldRef("A", "f", "()V"));
        check("method with a field's type", c -> c.methodRef("A", "m", "I"));
        check("reference to <clinit>", c -> c.methodRef("A", "<clinit>", "()V"));
        check("constructor with a result", c -> c.methodRef("A", "<init>", "()I"));
        check("method type too early", c -> c.version(50).constant(16, c.text("()V")));
        check("handle of no kind", c -> c.constant(15, 10, c.methodRef("A", "m", "()V")));
        check("field handle to a method", c -> c.constant(15, 1, c.methodRef("A", "m", "()V")));
        check("constructor handle to a method", c -> c.constant(15, 8, c.methodRef("A", "m", "()V")));
        check("no bootstrap methods", c -> c.constant(18, u2(0), c.constant(12, c.text("m"), c.text("()V"))));
        check("bootstrap that is no handle", c -> c.with("BootstrapMethods", u2(1), c.type("A"), u2(0)));

        check("no superclass", c -> c.extend(null));
        check("array as superclass", c -> c.extend("[I"));
        check("final and abstract", c -> c.flags(FINAL | ABSTRACT));
        check("interface not abstract", c -> c.flags(INTERFACE));
        check("old interface not abstract", c -> c.flags(INTERFACE).version(49));
        check("interface with a superclass", c -> c.flags(PUBLIC_INTERFACE).extend("java/lang/Number"));
        check("module", c -> c.flags(0x8000));
        check("interface twice", c -> c.implement("java/lang/Runnable").implement("java/lang/Runnable"));

        check("field twice", c -> c.field(0, "f", "I").field(0, "f", "I"));
        check("fields of two types", c -> c.field(0, "f", "I").field(0, "f", "J"));
        check("final volatile field", c -> c.field(FINAL | VOLATILE, "f", "I"));
        check("instance field in an interface", c -> c.flags(PUBLIC_INTERFACE).field(PUBLIC | FINAL, "f", "I"));
        check("constant of another type", c -> c.field(STATIC, "f", "I", c.attribute("ConstantValue", c.string("s"))));
        check("string constant in an Object", c -> c.field(STATIC, "f", "Ljava/lang/Object;", c.attribute("ConstantValue", c.string("s"))));
        check("constant of an instance field", c -> c.field(0, "f", "I", c.attribute("ConstantValue", c.string("s"))));

        check("method twice", c -> c.method(0, "m", "()V", RETURN).method(STATIC, "m", "()V", RETURN));
        check("public and private", c -> c.method(PUBLIC | PRIVATE, "m", "()V", RETURN));
        check("no code", c -> c.method(0, "m", "()V"));
        check("empty code", c -> c.method(0, "m", "()V", new byte[0]));
        check("too much code", c -> c.method(0, "m", "()V", new byte[65535], RETURN));
        check("native with code", c -> c.method(NATIVE, "m", "()V", RETURN));
        check("static constructor", c -> c.method(STATIC, "<init>", "()V", RETURN));
        check("instance <clinit>", c -> c.method(0, "<clinit>", "()V", RETURN));
        check("default method too early", c -> c.flags(PUBLIC_INTERFACE).version(51).method(PUBLIC, "m", "()V", RETURN));
        check("255 static arguments", c -> c.method(STATIC | NATIVE, "m", "(" + "I".repeat(255) + ")V"));
        check("255 arguments and this", c -> c.method(NATIVE, "m", "(" + "I".repeat(255) + ")V"));
        check("too few locals", c -> c.method(0, "m", "(JJ)V", RETURN));
        check("empty handler range", c -> c.handler(0, 0, 0, u2(0)).method(0, "m", "()V", RETURN));
        check("handler past the end", c -> c.handler(0, 1, 1, u2(0)).method(0, "m", "()V", RETURN));
        check("catching a string", c -> c.handler(0, 1, 0, c.string("s")).method(0, "m", "()V", RETURN));

        check("unknown attribute", c -> c.with("Unknown", 1, 2, 3));
        check("long SourceFile", c -> c.with("SourceFile", c.text("A"), 0));
        check("Signature twice", c -> c.with("Signature", c.text("LA;")).with("Signature", c.text("LA;")));
        check("SourceFile twice", c -> c.with("SourceFile", c.text("A")).with("SourceFile", c.text("A")));
        check("host and members", c -> c.with("NestHost", c.type("A")).with("NestMembers", u2(0)));
        check("bad NestHost", c -> c.with("NestHost", u2(999)));
        check("bad NestHost too early", c -> c.version(54).with("NestHost", u2(999)));
        check("bad inner class", c -> c.with("InnerClasses", u2(1), c.text("A"), u2(0), u2(0), u2(0)));
        check("own outer class", c -> { byte[] a = c.type("A"); c.with("InnerClasses", u2(1), a, a, u2(0), u2(0)); });
        check("inner class final and abstract", c -> c.with("InnerClasses", u2(1), c.type("A"), u2(0), u2(0), u2(FINAL | ABSTRACT)));
        check("local variable", c -> local(c, 1, "I"));
        check("local variable past the code", c -> local(c, 2, "I"));
        check("local variable past the locals", c -> local(c, 1, "J"));
        check("local variable of no type", c -> local(c, 1, "V"));
        check("sealed and final", c -> c.flags(FINAL).with("PermittedSubclasses", u2(1), c.type("A")));
        check("bad record component", c -> c.with("Record", u2(1), c.text("f"), c.text("()V"), u2(0)));
    }
}
