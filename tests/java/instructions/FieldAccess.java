// also: always
/** Instance, static and volatile fields of every type; hiding; and which access initialises which class. */
public class FieldAccess {
    static class Plain {
        boolean z; byte b = 127; char c = '\uffff'; short s = -32768; int i = -1; long j = -1; float f = 1; double d = 2; Object o = "o";

        String step() {
            return (z = !z) + " " + ++b + " " + (int) c++ + " " + --s + " " + i++ + " " + j++ + " " + (f /= 4) + " " + d++ + " " + (o += "!");
        }
    }

    static class Shared extends Plain {
        volatile boolean z; volatile byte b = -1; volatile char c = 1; volatile short s = -1; volatile int i = 5;
        volatile long j = 1L << 40; volatile float f = 3; volatile double d = 4; volatile Object o = "v";

        String step() {
            return (z = !z) + " " + b-- + " " + (int) (c -= 2) + " " + s-- + " " + i++ + " " + j++ + " " + (f /= 4) + " " + d++ + " " + (o += "!");
        }
    }

    static boolean z; static byte b = -128; static char c; static short s = 32767; static int i = 9;
    static volatile long j = 1L << 33; static float f = 5; static double d = 6; static Object o = "s";

    static String step() {
        return (z = !z) + " " + --b + " " + (int) --c + " " + ++s + " " + i++ + " " + j++ + " " + (f /= 4) + " " + d++ + " " + (o += "!");
    }

    static String started = "";

    static int start(String name) {
        started += name;
        return started.length();
    }

    interface Limits { int LIMIT = start("Limits"); }

    static class Base { static int inherited = start("Base"); }

    static class Derived extends Base implements Limits { static int own = start("Derived"); }

    public static void main(String[] args) {
        Plain plain = new Plain();
        Shared shared = new Shared();
        System.out.println(plain.step()); // prints: true -128 65535 32767 -1 -1 0.25 2.0 o!
        System.out.println(plain.step()); // prints: false -127 0 32766 0 0 0.0625 3.0 o!!
        System.out.println(shared.step()); // prints: true -1 65535 -1 5 1099511627776 0.75 4.0 v!
        System.out.println(shared.step()); // prints: false -2 65533 -2 6 1099511627777 0.1875 5.0 v!!
        System.out.println(step()); // prints: true 127 65535 -32768 9 8589934592 1.25 6.0 s!
        System.out.println(step()); // prints: false 126 65534 -32767 10 8589934593 0.3125 7.0 s!!
        System.out.println(shared.i + " " + ((Plain) shared).i); // prints: 7 -1
        System.out.println(Derived.inherited + " " + started); // prints: 4 Base
        System.out.println((Derived.own = 0) + " " + started); // prints: 0 BaseDerived
        System.out.println(Derived.LIMIT + " " + started); // prints: 17 BaseDerivedLimits
        Plain none = null;
        System.out.println(Digest.thrown(() -> plain.j = none.j) + " " + Digest.thrown(() -> none.o = plain)); // prints: NullPointerException NullPointerException
    }
}
