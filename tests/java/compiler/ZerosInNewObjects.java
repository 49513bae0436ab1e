// A zero that a constructor stores may be left out only while the field still has the zero that it was made with.
// options: -Xbatch
public class ZerosInNewObjects {
    static Cell last;

    static class Cell {
        int count = 0;
        Object next = null;
        double weight = -0.0;
        long total;

        Cell(int seed) {
            total = seed;
            total = 0;
            last = this;
            last.count = seed;
            count = 0;
        }
    }

    public static void main(String[] args) {
        int wrong = 0;
        for (int i = 1; i < 50_000; i++) {
            new Cell(i);
            if (last.count != 0 || last.next != null || 1 / last.weight > 0 || last.total != 0) wrong++;
        }
        System.out.println(wrong); // prints: 0
    }
}
