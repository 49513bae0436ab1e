// System.arraycopy stores only elements that it has checked, even while another thread changes the source.
import java.util.Arrays;

public class RacingCopy {
    static volatile boolean done;

    public static void main(String[] args) {
        Object[] source = new Object[2000], target = new String[source.length];
        Arrays.fill(source, "text");
        new Thread(() -> {
            for (Object[] values = {1, "text"}; !done; )
                for (Object value : values) source[0] = value;
        }).start();
        int intruders = 0;
        for (int i = 0; i < 30_000; i++) {
            try {
                System.arraycopy(source, 0, target, 0, source.length);
            } catch (ArrayStoreException expected) {
                // It met the Integer.
            }
            if (target[0] instanceof Integer) intruders++;
        }
        done = true;
        System.out.println(intruders); // prints: 0

        Object[] three = new String[3];
        try {
            System.arraycopy(new Object[] {"a", 1, "b"}, 0, three, 0, 3);
        } catch (ArrayStoreException e) {
            System.out.println(Arrays.toString(three)); // prints: [a, null, null]
        }
    }
}
