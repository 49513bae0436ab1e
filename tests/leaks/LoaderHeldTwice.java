import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each deployment's loader is held by a hook and, less directly, by a cache of its classes. */
public class LoaderHeldTwice {
    public static final class App implements Runnable {
        static final long[][] STATE = start();

        static long[][] start() { return new long[64][512]; }

        @Override public void run() {}
    }

    static final class AppLoader extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass("LoaderHeldTwice$App", code, 0, code.length); }
    }

    static final class Introspector {
        final Map<Class<?>, String> names = new HashMap<>();
    }

    static final List<Runnable> HOOKS = new ArrayList<>();
    static final Introspector INTROSPECTOR = new Introspector();

    public static void main(String[] args) throws Exception {
        byte[] code;
        try (InputStream in = LoaderHeldTwice.class.getResourceAsStream("LoaderHeldTwice$App.class")) {
            code = in.readAllBytes();
        }
        long work = 0;
        for (int version = 0; version < 30; version++) {
            Class<?> app = new AppLoader().define(code);
            HOOKS.add((Runnable) app.getConstructor().newInstance());
            INTROSPECTOR.names.put(app, "app");
            for (int i = 0; i < 250; i++) work += new byte[8000].length;
        }
    }
}
