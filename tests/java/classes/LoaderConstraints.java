// Two loaders that share a member must agree on the classes in its type, whichever loads its own first.
public class LoaderConstraints extends ClassFile {
    static final String MAKE = "()LToken;";

    LoaderConstraints() { super("Made"); }

    static Loader parent() {
        return new Loader(new ClassFile("Token"),
                new ClassFile("Maker").constructor().field(PUBLIC | STATIC, "token", "LToken;")
                        .method(PUBLIC | STATIC, "make", MAKE, ACONST_NULL, ARETURN).method(PUBLIC, "get", MAKE, ACONST_NULL, ARETURN),
                new ClassFile("Source").flags(PUBLIC_INTERFACE).method(PUBLIC | ABSTRACT, "get", MAKE));
    }

    // The first letters say which loaders load Token before the user is linked; the rest load it afterwards.
    static void check(String label, ClassFile user, boolean childHasToken) {
        for (String order : new String[] {"pc-", "p-c", "c-p", "-pc"}) {
            Loader parent = parent(), child = childHasToken ? new Loader(parent, user, new ClassFile("Token")) : new Loader(parent, user);
            StringBuilder steps = new StringBuilder();
            for (char step : order.toCharArray()) {
                Object result = outcome(() -> step == '-' ? child.initialize("User") : (step == 'p' ? parent : child).initialize("Token"));
                steps.append(' ').append(result instanceof Throwable e ? e.getClass().getSimpleName() : "ok");
            }
            System.out.println(label + " " + order + ":" + steps);
        }
    }

    static ClassFile caller(String name, String callee) {
        ClassFile c = new ClassFile(name);
        return c.method(PUBLIC | STATIC, "make", MAKE, INVOKESTATIC, c.methodRef(callee, "make", MAKE), ARETURN);
    }

    // A call to `super` can select a private method, which overrides nothing and so has no constraints of its own.
    static void checkSuperCall() throws Exception {
        Loader middle = new Loader(parent(), new ClassFile("Token"),
                new ClassFile("Middle").extend("Maker").constructor().method(PRIVATE, "get", MAKE, ACONST_NULL, ARETURN));
        middle.initialize("Token");
        Class<?> token = Class.forName("Token", false, middle.getParent());
        ClassFile user = new ClassFile("User").extend("Middle").constructor();
        user.method(PUBLIC, "run", "()V", ALOAD_0, INVOKESPECIAL, user.methodRef("Maker", "get", MAKE), RETURN);
        Loader child = new Loader(middle, user) {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return name.equals("Token") ? token : super.loadClass(name, resolve);
            }
        };
        child.initialize("Token");
        Object object = child.initialize("User").getConstructor().newInstance();
        for (int i = 0; i < 2; i++) judge("super call", () -> object.getClass().getMethod("run").invoke(object));
    }

    static void call(Loader loader, String callee) throws Exception {
        ClassFile c = new ClassFile("Call" + callee);
        loader.define(c.name, c.method(STATIC, "<clinit>", "()V", INVOKESTATIC, c.methodRef(callee, "make", MAKE), RETURN).toBytes());
        loader.initialize(c.name);
    }

    // Two loaders come to agree while both are bound to the Token of a third, which then unloads.
    static void checkAfterUnloading() throws Throwable {
        Loader top = new Loader(new ClassFile("Token"), new ClassFile("Top").method(PUBLIC | STATIC, "make", MAKE, ACONST_NULL, ARETURN));
        Loader middle = new Loader(top, new ClassFile("Token"), caller("Middle", "Top"));
        Loader bottom = new Loader(middle, new ClassFile("Token"));
        bottom.initialize("Token");
        call(bottom, "Top");
        call(bottom, "Middle");
        var dropped = new java.lang.ref.WeakReference<>(bottom);
        bottom = null;
        System.out.println("unloaded: " + LoaderUnloading.unloads(dropped));
        judge("top", () -> top.initialize("Token"));
        judge("middle", () -> middle.initialize("Token"));
    }

    public static void main(String[] args) throws Throwable {
        ClassFile caller = new ClassFile("User"), reader = new ClassFile("User");
        caller.method(STATIC, "<clinit>", "()V", INVOKESTATIC, caller.methodRef("Maker", "make", MAKE), RETURN);
        reader.method(STATIC, "<clinit>", "()V", GETSTATIC, reader.fieldRef("Maker", "token", "LToken;"), RETURN);
        check("agreeing", caller, false);
        check("method", caller, true);
        check("field", reader, true);
        check("override", new ClassFile("User").extend("Maker").method(PUBLIC, "get", MAKE, ACONST_NULL, ARETURN), true);
        check("implementation", new ClassFile("User").implement("Source").method(PUBLIC, "get", MAKE, ACONST_NULL, ARETURN), true);
        checkSuperCall();
        checkAfterUnloading();
    }
}
