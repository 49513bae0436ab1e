// each: 100 100000

/** Leaves a recording of about so many young collections, when eden is small. */
public class Churn {
    static Object latest;

    public static void main(String[] args) {
        for (int i = 0; i < Integer.parseInt(args[0]) * 200; i++) latest = new byte[1000];
    }
}
