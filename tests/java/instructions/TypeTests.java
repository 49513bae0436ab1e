// also: always
import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;

/** instanceof and casts for classes, interfaces and arrays, and comparisons of references. */
public class TypeTests {
    static String kinds(Object o) {
        return (o instanceof Object ? "O" : "-") + (o instanceof String ? "S" : "-") + (o instanceof AbstractList ? "L" : "-")
            + (o instanceof Collection ? "C" : "-") + (o instanceof Serializable ? "Z" : "-") + (o instanceof Cloneable ? "K" : "-")
            + (o instanceof int[] ? "i" : "-") + (o instanceof Object[] ? "o" : "-") + (o instanceof CharSequence[] ? "c" : "-")
            + (o instanceof Cloneable[] ? "k" : "-") + (o instanceof Object[][] ? "m" : "-");
    }

    static String compare(Object a, Object b) {
        return (a == b ? "same" : "other") + (a != b ? "!" : "=") + (a == null ? "null" : "set") + (b != null ? "set" : "null");
    }

    static Object sink;

    public static void main(String[] args) {
        System.out.println(kinds(null)); // prints: -----------
        System.out.println(kinds(new Object())); // prints: O----------
        System.out.println(kinds("text")); // prints: OS--Z------
        System.out.println(kinds(new ArrayList<>())); // prints: O-LCZK-----
        System.out.println(kinds(new int[0])); // prints: O---ZKi----
        System.out.println(kinds(new float[0])); // prints: O---ZK-----
        System.out.println(kinds(new String[0])); // prints: O---ZK-oc--
        System.out.println(kinds(new int[0][0])); // prints: O---ZK-o-k-
        System.out.println(kinds(new String[0][0])); // prints: O---ZK-o-km
        Object text = "text", strings = new String[0], none = null;
        System.out.println(Digest.thrown(() -> sink = (Comparable<?>) text) + " " + Digest.thrown(() -> sink = (Number) text)); // prints: nothing ClassCastException
        System.out.println(Digest.thrown(() -> sink = (Object[]) strings) + " " + Digest.thrown(() -> sink = (Number[]) strings)); // prints: nothing ClassCastException
        System.out.println(Digest.thrown(() -> sink = (Runnable) none) + " " + Digest.thrown(() -> sink = (Runnable) text)); // prints: nothing ClassCastException
        System.out.println(compare(text, "text") + " " + compare(text, new String("text")) + " " + compare(null, null)); // prints: same=setset other!setset same=nullnull
    }
}
