// also: always
/** Java calls C: every type of argument and result, and every way in which a method finds its function. */
public class NativeCalls {
    static native String mix(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o);
    static native long sumOfSix(int a, long b, byte c, short d, char e, int f);
    static native long sumOfTen(int a, int b, int c, int d, int e, int f, int g, int h, int i, long j);
    static native boolean trueAsTwo();
    static native byte lowByte(int value);
    static native char lowChar(int value);
    static native float half(float value);
    static native double weigh(float a, int b, double c, long d, float e, int f, double g, int h, int i, int j);
    static native int overloaded(int[] values);
    static native int overloaded(String text);
    static native int under_scoreé();
    static native int registered();
    static native void register(boolean on);
    static native void missing(int value);
    native synchronized boolean holdsOwnLock();
    native Object self();
    static native void recurse();

    static class Inner {
        static native int nested();
    }

    static void tryRegistered() {
        try {
            System.out.println(registered());
        } catch (UnsatisfiedLinkError e) {
            System.out.println("unbound");
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("calls");
        System.out.println(mix(true, (byte) -2, '\uffff', (short) -4, 5, 1L << 40, 1.5f, -2.25, null)); // prints: 1 -2 65535 -4 5 1099511627776 1.50 -2.25 null
        System.out.println(sumOfSix(-1, 1L << 33, (byte) -3, (short) -4, '\uffff', -6)); // prints: 8590000113
        System.out.println(sumOfTen(1, 2, 3, 4, 5, 6, 7, 8, -9, 1L << 35)); // prints: 34359738395
        System.out.println(trueAsTwo() == Boolean.parseBoolean("true")); // prints: true
        System.out.println(lowByte(0x1ff) + " " + (int) lowChar(-1)); // prints: -1 65535
        System.out.println(half(5f)); // prints: 2.5
        System.out.println(weigh(1, 2, 3, 4, 5, 6, 7, 8, 9, 0)); // prints: 1.23456789E9
        System.out.println(overloaded(new int[3]) + " " + overloaded("four")); // prints: 3 4
        System.out.println(under_scoreé() + " " + Inner.nested()); // prints: 7 8
        NativeCalls object = new NativeCalls();
        System.out.println(object.holdsOwnLock() + " " + (object.self() == object)); // prints: true true
        tryRegistered(); // prints: unbound
        register(true);
        tryRegistered(); // prints: 9
        register(false);
        tryRegistered(); // prints: unbound
        try {
            missing(0);
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage()); // prints: 'void NativeCalls.missing(int)'
        }
        try {
            recurse();
        } catch (StackOverflowError e) {
            System.out.println(e.getStackTrace()[0].getMethodName()); // prints: recurse
        }
    }
}
