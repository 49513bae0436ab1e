import java.util.function.IntSupplier;

/** Reflection, a lambda, concatenation and a record. */
public class Everyday {
    record Point(int x) {}

    int count;

    int add(int more) { return count += more; }

    public static void main(String[] args) throws Exception {
        Everyday made = Everyday.class.getDeclaredConstructor().newInstance();
        Everyday.class.getDeclaredField("count").set(made, 1);
        Everyday.class.getDeclaredMethod("add", int.class).invoke(made, 2);
        IntSupplier count = () -> made.count;
        System.out.println("Made " + new Point(count.getAsInt()) + Everyday.class.getDeclaredField("count").get(made));
    }
}
