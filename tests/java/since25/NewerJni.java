// since: 25
// options: --enable-native-access=ALL-UNNAMED
public class NewerJni {
    static native int version();
    static native boolean isVirtual(Object thread);
    static native long utfLength(String text);

    public static void main(String[] args) {
        System.loadLibrary("newer");
        System.out.println(version() >> 16); // prints: 24
        System.out.println(isVirtual(Thread.ofVirtual().unstarted(() -> {})) + " " + isVirtual(Thread.currentThread()) + " " + isVirtual(null)); // prints: true false false
        System.out.println(utfLength("a\0€")); // prints: 6
    }
}
