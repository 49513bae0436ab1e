// The remainder of doubles is exact, also where the quotient rounds up to a whole number or is too large to hold.
import java.math.BigDecimal;
import java.util.Random;

public class Remainders {
    public static void main(String[] args) {
        Random random = new Random(1);
        int wrong = 0;
        for (int i = 0; i < 6_000; i++) {
            double b = Math.scalb(random.nextDouble() - 0.5, random.nextInt(40) - 20);
            double near = b * (random.nextLong() >> random.nextInt(64));
            for (double a : new double[] {near, Math.nextUp(near), Math.nextDown(near)}) {
                if (near != 0 && new BigDecimal(a).remainder(new BigDecimal(b)).compareTo(new BigDecimal(a % b)) != 0) wrong++;
            }
        }
        System.out.println(wrong); // prints: 0
        double[] x = {-6, 3, Double.MIN_VALUE * 7, Double.MIN_VALUE * 2, Double.POSITIVE_INFINITY, 0};
        System.out.println(x[0] % x[1] + " " + x[2] % x[3] + " " + x[0] % x[4] + " " + x[4] % x[1] + " " + x[1] % x[5]); // prints: -0.0 4.9E-324 -6.0 NaN NaN
    }
}
