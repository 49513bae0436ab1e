// Classes are initialized in the order of JVMS 5.5, and a failure is remembered with its cause.
public class InitializationOrder {
    static int note(String name) {
        System.out.print(name + " ");
        return 0;
    }

    interface Base { int X = note("Base"); default void base() { } }
    interface Plain extends Base { int X = note("Plain"); }
    interface Rich extends Plain { int X = note("Rich"); default void rich() { } }
    static class Parent { static { note("Parent"); } }
    static class Child extends Parent implements Rich { static { note("Child"); } }

    interface Upper { int X = note("Upper"); default void upper() { } }
    interface Lower extends Upper { int X = note("Lower"); }

    static class Broken { static int value = Integer.parseInt("x"); }

    static class Constants {
        static final boolean Z = true; static final byte B = -2; static final char C = 'c'; static final short S = -300;
        static final float F = 1.5f; static final long J = 1L << 40; static final double D = -0.25; static final String T = "text";
    }

    public static void main(String[] args) throws Exception {
        new Child();
        System.out.println("."); // prints: Parent Base Rich Child .
        System.out.println(Lower.X); // prints: Lower 0
        for (int i = 0; i < 2; i++) {
            try {
                Broken.value++;
            } catch (LinkageError e) {
                System.out.println(e + " / " + e.getCause());
            }
        }
        // prints: java.lang.ExceptionInInitializerError / java.lang.NumberFormatException: For input string: "x"
        // prints: java.lang.NoClassDefFoundError: Could not initialize class InitializationOrder$Broken / java.lang.ExceptionInInitializerError: Exception java.lang.NumberFormatException: For input string: "x" [in thread "main"]
        for (var field : Constants.class.getDeclaredFields()) System.out.print(field.get(null) + " ");
        System.out.println("."); // prints: true -2 c -300 1.5 1099511627776 -0.25 text .
    }
}
