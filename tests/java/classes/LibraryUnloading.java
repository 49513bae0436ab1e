// A native library goes when its loader does, so that another loader can load it.
import java.util.concurrent.*;

public class LibraryUnloading extends ClassFile {
    static final Semaphore UNLOADED = new Semaphore(0);

    LibraryUnloading() { super("Made"); }

    static void unloaded() { UNLOADED.release(); }

    static void load() throws Exception {
        ClassFile c = new ClassFile("User");
        c.method(STATIC, "<clinit>", "()V", LDC_W, c.string("unloaded"),
                INVOKESTATIC, c.methodRef("java/lang/System", "loadLibrary", "(Ljava/lang/String;)V"), RETURN);
        new Loader(ClassLoader.getSystemClassLoader(), c).initialize("User");
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2; i++) {
            load();
            System.gc();
            System.out.println(UNLOADED.tryAcquire(60, TimeUnit.SECONDS));
        }
        // prints: true
        // prints: true
    }
}
