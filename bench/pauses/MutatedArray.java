// options: -Xms512m -Xmx512m -Xmn64m -Xlog:gc
import java.util.Random;

/** A large old array whose slots are replaced at random, amid garbage. */
public class MutatedArray {
    record Cell(int value, Object payload) {}

    static Object garbage;

    public static void main(String[] args) {
        Cell[] cells = new Cell[4_000_000];
        for (int i = 0; i < cells.length; i++) cells[i] = new Cell(i, null);
        Random random = new Random(3);
        for (int i = 0; i < 8_000_000; i++) {
            garbage = new int[48];
            cells[random.nextInt(cells.length)] = new Cell(i, null);
        }
        long sum = 0;
        for (Cell cell : cells) sum += cell.value;
        System.out.println(sum);
    }
}
