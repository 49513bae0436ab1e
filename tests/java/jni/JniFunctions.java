// options: -XX:-CheckJNICalls (it expects slots to be used again)
// also: always
/** C calls the JNI functions, a group at a time. A group throws Error with the first check that fails. */
public class JniFunctions {
    static class Base {
        static long counter;
        int describe() { return 1; }
    }

    static class Subject extends Base {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object o;

        Subject(int i) { this.i = i; }
        @Override int describe() { return 2; }
        static double sum(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
            return (z ? 1 : 0) + b + c + s + i + j + f + d;
        }
        static void fail() { throw new IllegalStateException("from Java"); }
    }

    static class Defined {}
    static class Late { static final long START = System.nanoTime(); }

    static native void table();
    static native void classes(byte[] definedFile, ClassLoader loader);
    static native void members();
    static native void arrays();
    static native void strings();
    static native void references(Object argument);
    static native void deletions();
    static native void exceptions();
    static native void buffersAndMonitors();
    static native void attachedThread();

    static void noteThread() {
        Thread self = Thread.currentThread();
        System.out.println(self.getName() + " " + self.isDaemon() + " " + self.getThreadGroup().getName());
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("functions");
        table();
        classes(JniFunctions.class.getResourceAsStream("JniFunctions$Defined.class").readAllBytes(), new ClassLoader() {});
        members();
        arrays();
        strings();
        references(new Object());
        deletions();
        exceptions();
        buffersAndMonitors();
        attachedThread(); // prints: from C true main
        System.out.println(Base.counter); // prints: 1099511627776
    }
}
