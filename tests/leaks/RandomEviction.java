import java.util.Random;

/** No leak: new entries replace old ones at random, so a few survivors date from every part of the run. */
public class RandomEviction {
    static final byte[][] SLOTS = new byte[4_000][];

    public static void main(String[] args) {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) SLOTS[random.nextInt(SLOTS.length)] = new byte[4000];
    }
}
