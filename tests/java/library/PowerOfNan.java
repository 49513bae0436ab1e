// Anything to the power of zero is 1, a signalling NaN too, of which C's pow makes NaN. All else with a NaN is NaN.
public class PowerOfNan {
    public static void main(String[] args) {
        for (long bits : new long[] {0x7ff0000000000001L, 0xfff4000000000000L, 0x7ff8000000000000L}) {
            double nan = Double.longBitsToDouble(bits);
            System.out.println(Math.pow(nan, 0.0) + " " + Math.pow(nan, -0.0) + " " + Math.pow(nan, 1) + " " + Math.pow(1, nan));
        }
        // prints: 1.0 1.0 NaN NaN
        // prints: 1.0 1.0 NaN NaN
        // prints: 1.0 1.0 NaN NaN
    }
}
