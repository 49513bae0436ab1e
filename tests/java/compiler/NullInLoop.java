// What is read from an object stays behind its null check, even if the compiler can see that it is always null.
// options: -Xbatch
public class NullInLoop {
    static class Holder {
        Comparable<String> value;
    }

    static int compare(int[] numbers, int rounds) {
        Holder holder = new Holder();
        int sum = 0;
        for (int i = 0; i < rounds; i++) sum += numbers[0] + holder.value.compareTo("");
        return sum;
    }

    public static void main(String[] args) {
        int thrown = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                compare(new int[1], 1 + i % 3);
            } catch (NullPointerException e) {
                thrown++;
            }
        }
        System.out.println(thrown); // prints: 20000
    }
}
