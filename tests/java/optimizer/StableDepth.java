// The elements of an immutable list are constants, but what is in them is not.
// also: withdrawn
import java.util.List;

public class StableDepth {
    static final List<int[]> ONE = List.of(new int[] {1});
    static final List<int[]> MANY = List.of(new int[] {1}, new int[] {1}, new int[] {1});

    static int one() { return ONE.get(0)[0]++; }
    static int many() { return MANY.get(2)[0]++; }

    public static void main(String[] args) {
        for (int i = 0; i < 10000; i++) {
            one();
            many();
        }
        System.out.println(one() + " " + many()); // prints: 10001 10001
    }
}
