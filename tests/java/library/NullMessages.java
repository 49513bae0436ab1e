// Helpful messages for locals, parameters, merged paths and deep expressions.
// also: always
import java.util.function.*;

public class NullMessages {
    NullMessages next;
    long value;

    static void show(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    static int index() { return 0; }
    int parameter(long wide, String text) { return text.length(); }
    int assigned(String text) { text = null; return text.length(); }
    static int local() { long wide = 1; int[] array = null; return array[(int) wide]++; }
    static int merged(String a, String b) { return (index() == 0 ? a : b).length(); }
    static void caught(StringBuilder builder) {
        try {
            throw new Error();
        } catch (Error e) {
            builder.append((StringBuffer) null);
        }
    }

    public static void main(String[] args) {
        NullMessages chain = new NullMessages();
        for (int i = 0; i < 6; i++) {
            NullMessages first = new NullMessages();
            first.next = chain;
            chain = first;
        }
        NullMessages deep = chain;
        Object[][] grid = new Object[200][];
        show(() -> deep.parameter(1, null)); // prints: Cannot invoke "String.length()" because "text" is null
        show(() -> deep.assigned("")); // prints: Cannot invoke "String.length()" because "text" is null
        show(() -> local()); // prints: Cannot load from int array because "array" is null
        show(() -> merged(null, null)); // prints: Cannot invoke "String.length()"
        show(() -> caught(null)); // prints: Cannot invoke "java.lang.StringBuilder.append(StringBuffer)" because "builder" is null
        show(() -> deep.next.next.next.next.next.next.next.value += 1); // prints: Cannot read field "value" because "next.next.next.next.next" is null
        show(() -> grid[index()][1] = null); // prints: Cannot store to object array because "grid[NullMessages.index()]" is null
        show(() -> grid[index() + 1].clone()); // prints: Cannot invoke "[Ljava.lang.Object;.clone()" because "grid[...]" is null
        show(() -> ((String) (Object) grid[150]).length()); // prints: Cannot invoke "String.length()" because "grid[150]" is null
        int[][][][][][] cube = new int[1][1][1][1][1][];
        show(() -> cube[0][0][0][0][0][0]++); // prints: Cannot load from int array because "<array>[0][0][0][0][0]" is null
        int[] z = {0};
        show(() -> grid[z[z[z[z[z[z[0]]]]]]].clone()); // prints: Cannot invoke "[Ljava.lang.Object;.clone()" because "grid[z[z[z[z[z[z[0]]]]]]]" is null
        show(() -> ((Function<String, Integer>) String::length).apply(null)); // prints: null
        show(() -> System.arraycopy(null, 0, null, 0, 0)); // prints: null
    }
}
