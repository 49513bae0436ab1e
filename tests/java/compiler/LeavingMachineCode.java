// What machine code leaves to the interpreter comes out as if there had been no machine code.
// options: -Xbatch
// also: withdrawn
import java.lang.ref.WeakReference;

public class LeavingMachineCode {
    record Point(byte x, double y, Object tag) {}
    record Line(Point from, Point to) {}

    static Object kept;
    static volatile boolean spinning;

    static double escapesLate(int i, String tag) {
        Point point = new Point((byte) i, i / 2.0, tag);
        Line line = new Line(point, point);
        if (i == 50_000) {
            System.gc();
            kept = line;
        }
        return line.from().x() + line.to().y();
    }

    static int sum(int[] numbers, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += numbers[i];
        return sum;
    }

    static int descend(int depth, int bottom) { return depth == bottom ? new Throwable().getStackTrace().length : descend(depth + 1, bottom); }

    static int overflow(long a, Object b) { return overflow(a + 1, b) + b.hashCode(); }

    static void spin() {
        for (long i = 0; ; i++) if (i == 1_000_000) spinning = true;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 60_000; i++) escapesLate(i, "tag");
        Line line = (Line) kept;
        System.out.println(line.from() + " " + (line.from() == line.to())); // prints: Point[x=80, y=25000.0, tag=tag] true

        int[] numbers = {1, 2, 3};
        for (int i = 0; i < 10_000; i++) sum(numbers, 3);
        System.out.println(sum(null, 0)); // prints: 0
        try {
            sum(numbers, 4);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage()); // prints: Index 3 out of bounds for length 3
        }

        for (int i = 0; i < 2_000; i++) descend(0, 5);
        System.out.println(descend(0, 700)); // prints: 702
        int overflows = 0;
        for (int i = 0; i < 3; i++) {
            try {
                overflow(0, line);
            } catch (StackOverflowError e) {
                overflows++;
            }
        }
        System.out.println(overflows); // prints: 3

        Thread spinner = new Thread(LeavingMachineCode::spin);
        spinner.setDaemon(true);
        spinner.start();
        while (!spinning) Thread.sleep(1);
        System.out.println(spinner.getStackTrace()[0].getMethodName()); // prints: spin

        WeakReference<Object> weak = new WeakReference<>(new Object());
        while (weak.get() != null) kept = new byte[1000];
        System.out.println("cleared"); // prints: cleared
    }
}
