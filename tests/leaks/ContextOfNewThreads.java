import java.util.concurrent.locks.LockSupport;

/** Each deployment starts a shared thread lazily, which inherits the deployment's loader as its context. */
public class ContextOfNewThreads {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    public static final class App {
        static final int[] STATE = new int[200_000];
    }

    static final class AppLoader extends ClassLoader {
        Class<?> define(byte[] code) { return defineClass(null, code, 0, code.length); }
    }

    static void deploy(byte[] code) throws Exception {
        AppLoader loader = new AppLoader();
        loader.define(code).getConstructor().newInstance();
        Thread.currentThread().setContextClassLoader(FIXED ? null : loader);
        Thread keepAlive = new Thread(LockSupport::park);
        keepAlive.setDaemon(true);
        keepAlive.start();
        Thread.currentThread().setContextClassLoader(null);
    }

    public static void main(String[] args) throws Exception {
        byte[] code = ContextOfNewThreads.class.getResourceAsStream("ContextOfNewThreads$App.class").readAllBytes();
        for (int version = 0; version < 10; version++) {
            deploy(code);
            for (int request = 0; request < 1_000; request++) scratch = new byte[5000];
        }
    }
}
