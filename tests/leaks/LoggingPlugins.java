import java.net.URL;
import java.net.URLClassLoader;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;

/** Each deployment of a plugin leaves its handler on the root logger, and so its loader and its statics. */
public class LoggingPlugins {
    public static class Plugin extends StreamHandler {
        static final byte[] TEMPLATES = new byte[100_000];

        public Plugin() {
            Logger.getLogger("").addHandler(this);
        }
    }

    public static void main(String[] args) throws Exception {
        URL[] path = {LoggingPlugins.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int i = args.length > 0 ? Integer.parseInt(args[0]) : 80; i > 0; i--)
            try (URLClassLoader loader = new URLClassLoader(path, null)) {
                loader.loadClass("LoggingPlugins$Plugin").getConstructor().newInstance();
            }
    }
}
