// A run of stores dirties whole cards at once. That must reach every slot, and nothing beyond the array's end.
// options: -Xbatch
public class FillingOldArrays {
    static class Holder {
        Integer[] boxes;
        int[] after;
        Object last;
    }

    static Object sink;

    /** A number that, taken for a reference, points into the first megabytes of the heap. */
    static int lookalike(int index) { return (128 << 20) / 8 + index * 9001; }

    static void fill(Holder holder, int from, int step, int base) {
        Integer[] boxes = holder.boxes;
        for (int i = from; i < boxes.length; i += step) holder.last = boxes[i] = base + i;
    }

    public static void main(String[] args) {
        Holder[] holders = new Holder[140];
        for (int i = 0; i < holders.length; i++) {
            holders[i] = new Holder();
            holders[i].boxes = new Integer[60 + i];
            holders[i].after = new int[48];
            java.util.Arrays.setAll(holders[i].after, FillingOldArrays::lookalike);
        }
        for (int i = 0; i < 3000; i++) fill(holders[i % holders.length], 0, 1, 1000);
        System.gc();
        int wrong = 0;
        for (int round = 1; round <= 12; round++) {
            for (Holder holder : holders)
                for (int from = 0; from < 1 + round % 3; from++) fill(holder, from, 1 + round % 3, 1000 * round);
            for (int i = 0; i < 4000; i++) sink = new byte[1000];
            for (Holder holder : holders) {
                for (int i = 0; i < holder.boxes.length; i++) wrong += holder.boxes[i] != 1000 * round + i ? 1 : 0;
                for (int i = 0; i < holder.after.length; i++) wrong += holder.after[i] != lookalike(i) ? 1 : 0;
                wrong += (Integer) holder.last / 1000 != round ? 1 : 0;
            }
        }
        System.out.println(wrong); // prints: 0
    }
}
