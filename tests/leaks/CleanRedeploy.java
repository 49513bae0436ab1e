import java.io.InputStream;

/** No leak: each deployment replaces the last, whose loader can then go. */
public class CleanRedeploy {
    public static final class App {
        static final long[][] STATE = new long[256][512];
    }

    static final class AppLoader extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass("CleanRedeploy$App", code, 0, code.length); }
    }

    static Object running;

    public static void main(String[] args) throws Exception {
        byte[] code;
        try (InputStream in = CleanRedeploy.class.getResourceAsStream("CleanRedeploy$App.class")) {
            code = in.readAllBytes();
        }
        for (int version = 0; version < 40; version++)
            running = new AppLoader().define(code).getConstructor().newInstance();
    }
}
