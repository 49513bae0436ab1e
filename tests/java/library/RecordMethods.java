// The equals, hashCode and toString of records.
// also: always
public class RecordMethods {
    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long l, float f, double d, String text) {}
    record Real(double value) {}
    record Pair<T>(T first, T second) {}

    static All all(long l, String text) { return new All(true, (byte) -1, 'c', (short) 2, 3, l, 5.5f, 6.5, text); }

    static void show(Object value) { System.out.println(value); }

    public static void main(String[] args) {
        record Local(int x) {}
        show(new Empty() + " " + new Empty().hashCode() + " " + new Empty().equals(new Empty())); // prints: Empty[] 0 true
        show(all(4, null)); // prints: All[z=true, b=-1, c=c, s=2, i=3, l=4, f=5.5, d=6.5, text=null]
        show(all(1L << 40, "x").hashCode()); // prints: -1642603956
        show(all(4, "x").equals(all(4, new String("x")))); // prints: true
        show(all(4, "x").equals(all(5, "x")) || all(4, "x").equals(all(4, null))); // prints: false
        show(all(4, "x").equals(null) || all(4, "x").equals("x")); // prints: false
        show(new Real(Double.NaN).equals(new Real(Double.NaN)) + " " + new Real(0.0).equals(new Real(-0.0))); // prints: true false
        show(new Pair<>(new Local(1), new Pair<>("%s", null))); // prints: Pair[first=Local[x=1], second=Pair[first=%s, second=null]]
    }
}
