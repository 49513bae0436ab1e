// also: always
import java.util.Arrays;

/** Creating, reading and writing arrays of every type, and each way in which that fails. */
public class ArrayAccess {
    static int minusOne = -1, three = 3;

    static String updateEach(int i) {
        boolean[] booleans = {true, false};
        byte[] bytes = {-128, 127};
        char[] chars = {0, '\uffff'};
        short[] shorts = {-1, 32767};
        int[] ints = {1, Integer.MAX_VALUE};
        long[] longs = {1, Long.MAX_VALUE};
        float[] floats = {1, 0.5f};
        double[] doubles = {1, 0.25};
        String[] strings = {"a", null};
        return (booleans[i] ^= true) + " " + ++bytes[i] + " " + (int) chars[i]++ + " " + ++shorts[i] + " " + ints[i]++ + " "
            + longs[i]++ + " " + (floats[i] *= 3) + " " + doubles[i]-- + " " + (strings[i] += "b") + " " + booleans[i] + " "
            + bytes[i] + " " + (int) chars[i] + " " + shorts[i] + " " + ints[i] + " " + longs[i] + " " + doubles[i];
    }

    public static void main(String[] args) {
        System.out.println(updateEach(0)); // prints: false -127 0 0 1 1 3.0 1.0 ab false -127 1 0 2 2 0.0
        System.out.println(updateEach(1)); // prints: true -128 65535 -32768 2147483647 9223372036854775807 1.5 0.25 nullb true -128 0 -32768 -2147483648 -9223372036854775808 -0.75
        System.out.println(Arrays.deepToString(new long[2][three][1])); // prints: [[[0], [0], [0]], [[0], [0], [0]]]
        System.out.println(Arrays.deepToString(new String[2][1][])); // prints: [[null], [null]]
        System.out.println(new int[0][three].length + " " + new byte[three][0][5][2].length); // prints: 0 3

        int[] none = null, pair = new int[2];
        Object[] numbers = new Number[1];
        System.out.println(Digest.thrown(() -> pair[minusOne]++)); // prints: ArrayIndexOutOfBoundsException
        System.out.println(Digest.thrown(() -> pair[pair.length] = 0)); // prints: ArrayIndexOutOfBoundsException
        System.out.println(Digest.thrown(() -> pair[0] = none.length)); // prints: NullPointerException
        System.out.println(Digest.thrown(() -> none[minusOne] = 0)); // prints: NullPointerException
        System.out.println(Digest.thrown(() -> numbers[0] = 1.5)); // prints: nothing
        System.out.println(Digest.thrown(() -> numbers[0] = null)); // prints: nothing
        System.out.println(Digest.thrown(() -> numbers[0] = "text")); // prints: ArrayStoreException
        System.out.println(Digest.thrown(() -> numbers[1] = "text")); // prints: ArrayIndexOutOfBoundsException
        System.out.println(Digest.thrown(() -> numbers[0] = new char[minusOne])); // prints: NegativeArraySizeException
        System.out.println(Digest.thrown(() -> numbers[0] = new String[minusOne])); // prints: NegativeArraySizeException
        System.out.println(Digest.thrown(() -> numbers[0] = new int[0][minusOne])); // prints: NegativeArraySizeException
    }
}
