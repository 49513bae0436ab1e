// options: -Xmx8g
// each: 100 1000

/** Fills one array of so many megabytes, and goes on storing young objects all over it. */
public class BigArray {
    public static void main(String[] args) {
        Object[] array = new Object[Integer.parseInt(args[0]) << 18];
        java.util.Arrays.fill(array, "");
        long bytes = 0;
        for (int i = 0; i < array.length / 16; i++) {
            byte[] garbage = new byte[200];
            bytes += garbage.length;
            if (i % 16 == 0) array[(int) (i * 2_654_435_761L % array.length)] = new int[] {i};
        }
        System.out.println(bytes + " " + array.clone().length);
    }
}
