import java.lang.ref.WeakReference;

/** The first finalizable object does not tie the Finalizer thread to its maker's context class loader. */
public class FinalizerKeepsNoLoader {
    static int finalized;

    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() { finalized++; }

    static WeakReference<ClassLoader> allocateUnderNewLoader() {
        ClassLoader loader = new ClassLoader() {};
        Thread.currentThread().setContextClassLoader(loader);
        new FinalizerKeepsNoLoader();
        Thread.currentThread().setContextClassLoader(null);
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) {
        WeakReference<ClassLoader> loader = allocateUnderNewLoader();
        System.gc();
        System.out.println(loader.get()); // prints: null
    }
}
