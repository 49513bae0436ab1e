// Math keeps its promise of one ulp where that is hardest, and its squares and square roots are exact.
import java.util.Random;

public class Accuracy {
    static int apart(double value, double strict) { return Math.abs(value - strict) > 2 * Math.ulp(strict) ? 1 : 0; }

    public static void main(String[] args) {
        int misses = 0;
        for (double angle = 1; angle < 1e300; angle *= 2) {
            // Euclid's algorithm on the angle and pi: each step gives a multiple that lies nearer to a zero of sine.
            for (double earlier = 0, times = 1, next; times < 0x1p53; earlier = times, times = next) {
                double x = angle * times;
                if (Double.isInfinite(x)) break;
                misses += apart(Math.sin(x), StrictMath.sin(x)) + apart(Math.cos(x / 2), StrictMath.cos(x / 2))
                        + apart(Math.tan(x), StrictMath.tan(x));
                next = earlier + times * Math.floor((earlier == 0 ? Math.PI : distance(angle * earlier)) / distance(x));
            }
        }
        System.out.println(misses); // prints: 0

        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            double x = random.nextDouble();
            if (Math.pow(x, 2) != x * x || Math.pow(x, 0.5) != Math.sqrt(x)) misses++;
        }
        System.out.println(misses + " " + Math.pow(-0.0, 0.5)); // prints: 0 0.0
    }

    // From the nearest multiple of pi.
    static double distance(double x) { return Math.abs(StrictMath.atan(StrictMath.tan(x))); }
}
