import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Loads Hello.class from the working folder again and again, as a server redeploys. With an argument, it keeps each. */
public class Reload {
    static final List<Class<?>> SEEN = new ArrayList<>();

    static void deploy(boolean keep) throws Exception {
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of("").toUri().toURL()}, null)) {
            Class<?> hello = loader.loadClass("Hello");
            if (keep) SEEN.add(hello);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20; i++) deploy(args.length > 0);
        System.gc();
    }
}
