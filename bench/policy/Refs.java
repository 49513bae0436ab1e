// each: weak soft final cleaner
import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.WeakHashMap;

/** Many reference objects of each kind. */
public class Refs {
    static class Finalized {
        static int count;
        final byte[] payload = new byte[200];

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() { count++; }
    }

    static Object sink;

    public static void main(String[] args) {
        switch (args[0]) {
            case "weak" -> {
                Map<Object, byte[]> map = new WeakHashMap<>();
                Object[] keys = new Object[50_000];
                for (int i = 0; i < 1_500_000; i++) map.put(keys[i % keys.length] = new Object(), new byte[64]);
            }
            case "soft" -> {
                Object[] cache = new Object[300_000];
                for (int i = 0; i < 5_000_000; i++) cache[i * 7 % cache.length] = new SoftReference<>(new byte[64]);
            }
            case "final" -> {
                for (int i = 0; i < 700_000; i++) sink = new Finalized();
            }
            default -> {
                Cleaner cleaner = Cleaner.create();
                for (int i = 0; i < 1_000_000; i++) cleaner.register(new byte[200], () -> {});
            }
        }
        System.out.println(args[0]);
    }
}
