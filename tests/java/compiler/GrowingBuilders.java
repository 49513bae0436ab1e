// A builder that is appended to grows as `ensureCapacity` says: to twice its capacity and two, or to what is needed.
public class GrowingBuilders {
    public static void main(String[] args) {
        int wrong = 0;
        for (int i = 0; i < 5_000; i++) {
            StringBuilder builder = new StringBuilder(i % 7), model = new StringBuilder(i % 7);
            for (String text : new String[] {i % 2 == 0 ? "a" : "\u20ac", "bc".repeat(i % 13), "d", "\u20ac".repeat(i % 5)}) {
                builder.append(text);
                model.insert(model.length(), text);
                if (builder.capacity() != model.capacity() || builder.compareTo(model) != 0) wrong++;
            }
        }
        System.out.println(wrong); // prints: 0
    }
}
