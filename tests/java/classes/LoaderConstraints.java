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

    public static void main(String[] args) {
        ClassFile caller = new ClassFile("User"), reader = new ClassFile("User");
        caller.method(STATIC, "<clinit>", "()V", INVOKESTATIC, caller.methodRef("Maker", "make", MAKE), RETURN);
        reader.method(STATIC, "<clinit>", "()V", GETSTATIC, reader.fieldRef("Maker", "token", "LToken;"), RETURN);
        check("agreeing", caller, false);
        check("method", caller, true);
        check("field", reader, true);
        check("override", new ClassFile("User").extend("Maker").method(PUBLIC, "get", MAKE, ACONST_NULL, ARETURN), true);
        check("implementation", new ClassFile("User").implement("Source").method(PUBLIC, "get", MAKE, ACONST_NULL, ARETURN), true);
    }
}
