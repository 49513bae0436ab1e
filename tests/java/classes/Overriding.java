// Selection follows JVMS 5.4.5 and 5.4.6 across packages, in hierarchies that javac would not compile too.
public class Overriding extends ClassFile {
    static final String TEXT = "()Ljava/lang/String;";

    Overriding() { super("Made"); }

    // A class that declares m, and can call its own m on any object.
    static ClassFile level(String name, String parent, int flags) {
        ClassFile c = new ClassFile(name).extend(parent).constructor().signedMethod(flags, "m");
        return c.method(PUBLIC | STATIC, "call", "(Ljava/lang/Object;)Ljava/lang/String;",
                ALOAD_0, CHECKCAST, c.type(name), INVOKEVIRTUAL, c.methodRef(name, "m", TEXT), ARETURN);
    }

    // Prints which m runs when each class calls its own on an instance of the last.
    static void chain(String label, Object... namesAndFlags) throws Exception {
        ClassFile[] files = new ClassFile[namesAndFlags.length / 2];
        for (int i = 0; i < files.length; i++)
            files[i] = level((String) namesAndFlags[2 * i], i == 0 ? OBJECT : files[i - 1].name, (int) namesAndFlags[2 * i + 1]);
        Loader loader = new Loader(files);
        Object last = loader.initialize(files[files.length - 1].name.replace('/', '.')).getConstructor().newInstance();
        System.out.print(label + ":");
        for (ClassFile file : files)
            System.out.print(" " + loader.initialize(file.name.replace('/', '.')).getMethod("call", Object.class).invoke(null, last));
        System.out.println();
    }

    interface Top { default String name() { return "Top"; } }
    interface Left extends Top { default String name() { return "Left"; } }
    interface Right extends Top { }
    static class Diamond implements Right, Left { }
    static abstract class Plain implements Top { }
    static class Heir extends Plain implements Left { String inherited() { return super.name(); } }

    static class D1 { } static class D2 extends D1 { } static class D3 extends D2 { } static class D4 extends D3 { }
    static class D5 extends D4 { } static class D6 extends D5 { } static class D7 extends D6 { } static class D8 extends D7 { }
    static class D9 extends D8 implements Left { }

    public static void main(String[] args) throws Exception {
        chain("other package", "p/A", 0, "q/B", 0);
        chain("back in the package", "p/A", 0, "q/B", 0, "p/C", 0);
        chain("made public on the way", "p/A", 0, "p/B", PUBLIC, "q/C", PUBLIC);
        chain("public elsewhere", "p/A", 0, "q/B", PUBLIC, "p/C", PUBLIC, "r/D", PUBLIC);
        chain("narrowed on the way", "p/A", PUBLIC, "q/B", 0, "p/C", PUBLIC);
        chain("private on the way", "p/A", PUBLIC, "p/B", PRIVATE, "p/C", PUBLIC);
        chain("final but out of reach", "p/A", FINAL, "q/B", PUBLIC);

        System.out.println(new Diamond().name() + " " + ((Plain) new Heir()).name() + " " + new Heir().inherited());

        Class<?>[] types = {Object.class, Cloneable.class, Top.class, Left.class, D1.class, D7.class, D8.class, D9.class, int.class, int[].class,
            int[][].class, Object[].class, Object[][].class, Cloneable[].class, Top[].class, Left[][].class, D1[].class, D6[].class,
            D7[].class, D9[].class, D9[][].class, D6[][].class};
        for (Class<?> from : types) {
            StringBuilder row = new StringBuilder();
            for (Class<?> to : types) row.append(to.isAssignableFrom(from) ? 'x' : '.');
            System.out.println(row + " " + from.getSimpleName());
        }
    }
}
