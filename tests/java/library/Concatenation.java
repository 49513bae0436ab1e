// Concatenation writes every type and coding as the JDK does.
// also: always
public class Concatenation {
    static <T> T hide(T value) { return value; }

    static void show(String text) {
        var escaped = new StringBuilder();
        text.chars().forEach(c -> escaped.append(c >= ' ' && c < 127 ? Character.toString(c) : String.format("<%x>", c)));
        System.out.println(escaped);
    }

    public static void main(String[] args) {
        byte b = hide((byte) -128);
        short s = hide((short) -1);
        int i = hide(Integer.MIN_VALUE);
        long l = hide(Long.MIN_VALUE);
        float f = hide(0.1f);
        double d = hide(-0.0);
        boolean yes = hide(true);
        char narrow = hide('\u00e9'), wide = hide('\u20ac');
        String none = hide(null), empty = hide(""), euro = hide("\u20ac");
        Object blank = new Object() { @Override public String toString() { return null; } };

        show(b + " " + s + " " + i + " " + l + " " + f + " " + d + " " + yes + " " + !yes); // prints: -128 -1 -2147483648 -9223372036854775808 0.1 -0.0 true false
        show(none + blank + hide((Object) null) + hide(7)); // prints: nullnullnull7
        show("a" + narrow + l + wide + i); // prints: a<e9>-9223372036854775808<20ac>-2147483648
        show("\u20ac" + i + "\0" + yes); // prints: <20ac>-2147483648<0>true
        show(narrow + euro + narrow); // prints: <e9><20ac><e9>
        show("\1" + s + "\2"); // prints: <1>-1<2>
        System.out.println(("caf" + narrow).equals("caf\u00e9")); // prints: true
        System.out.println((empty + empty).isEmpty() + " " + (euro + empty != euro)); // prints: true true
    }
}
