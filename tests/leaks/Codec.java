/** A JNI library, in leaky.c. */
final class Codec {
    static { System.loadLibrary("leaky"); }

    static native long open(int size);
    static native void close(long block);
    static native void callBack(Object listener, boolean forget);
    static native void signal(boolean closes);
}
