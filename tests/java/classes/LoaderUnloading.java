// A loader unloads when nothing reaches it, and not while anything still depends on its classes.
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.function.Function;

public class LoaderUnloading extends ClassFile {
    static Object holder;

    LoaderUnloading() { super("Made"); }

    static ClassFile token() { return new ClassFile("Token").constructor().signedMethod(PUBLIC, "toString"); }

    static boolean unloads(WeakReference<?> loader) {
        for (int i = 0; i < 3 && !loader.refersTo(null); i++) System.gc();
        return loader.refersTo(null);
    }

    static WeakReference<?> hold(Function<Class<?>, Attempt> holding) throws Throwable {
        Loader loader = new Loader(token());
        holder = holding.apply(loader.initialize("Token")).run();
        return new WeakReference<>(loader);
    }

    static void check(String label, Function<Class<?>, Attempt> holding) throws Throwable {
        WeakReference<?> loader = hold(holding);
        System.out.print(label + ": " + unloads(loader));
        holder = null;
        System.out.println(" " + unloads(loader));
    }

    // A loader that has been handed a stranger's class, and has then forgotten the stranger.
    static ClassLoader borrower(Class<?> type) throws Exception {
        var borrower = new ClassLoader(null) {
            Class<?> lent;
            @Override protected Class<?> findClass(String name) { return lent; }
        };
        borrower.lent = type;
        Class.forName("Token", false, borrower);
        borrower.lent = null;
        return borrower;
    }

    public static void main(String[] args) throws Throwable {
        check("nothing", type -> () -> null); // prints: nothing: true true
        check("instance", type -> () -> type.getConstructor().newInstance()); // prints: instance: false true
        check("empty array", type -> () -> Array.newInstance(type, 0, 0)); // prints: empty array: false true
        check("child loader", type -> () -> new Loader(type.getClassLoader())); // prints: child loader: false true
        check("borrower", type -> () -> borrower(type)); // prints: borrower: false true

        // One call site meets class after class, whose ids and memory are used again.
        byte[] file = token().toBytes();
        int length = 0;
        for (int i = 0; i < 3000; i++) {
            length += new Loader().define("Token", file).getConstructor().newInstance().toString().length();
            if (i % 500 == 0) System.gc();
        }
        System.out.println(length); // prints: 15000
    }
}
