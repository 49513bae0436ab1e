import java.lang.ref.WeakReference;

/** The table of interned strings follows its strings through collections, and does not keep them alive. */
public class InternedStrings {
    static String make(int number) { return new StringBuilder(number % 2 == 0 ? "a" : "€").append(number).toString(); }

    public static void main(String[] args) {
        String[] kept = new String[5000];
        for (int i = 0; i < 10 * kept.length; i++) {
            String string = make(i).intern();
            if (i % 10 == 0) kept[i / 10] = string;
        }
        WeakReference<String> dropped = new WeakReference<>(make(-1).intern());
        System.gc();
        int same = 0;
        for (int i = 0; i < kept.length; i++)
            if (make(10 * i).intern() == kept[i]) same++;
        System.out.println(same + " " + dropped.get()); // prints: 5000 null
        // The same bytes, as two Latin-1 characters and as one of UTF-16.
        System.out.println(new String("\u0001\u0001").intern() == new String("\u0101").intern()); // prints: false
    }
}
