// The optimiser copies the few instructions that a jump leads to. A reference that they load is a root from then on.
// options: -Xmn1m
// also: withdrawn
public class CopiedTails {
    static Object item, garbage;
    static boolean allocates;
    static int even, odd;

    // The test is copied because it mostly branches, and yet the other way is common enough to come straight after it.
    static boolean keepsItem() {
        Object loaded = item;
        if (allocates) garbage = new byte[1000];
        return loaded == item;
    }

    static boolean survives(int i) {
        if ((i & 1) == 0) even += i;
        else odd ^= i;
        return keepsItem();
    }

    public static void main(String[] arguments) {
        int lost = 0;
        for (int i = 0; i < 100_000; i++) {
            item = new Object();
            allocates = i % 7 < 3;
            if (!survives(i)) lost++;
        }
        System.out.println(lost); // prints: 0
    }
}
