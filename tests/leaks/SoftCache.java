import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** No leak: the images are held softly, and go when memory is short. */
public class SoftCache {
    static final List<SoftReference<byte[]>> IMAGES = new ArrayList<>();

    public static void main(String[] args) {
        long work = 0;
        for (int i = 0; i < 1_000; i++) {
            IMAGES.add(new SoftReference<>(new byte[16_000]));
            work += new byte[50_000].length;
        }
    }
}
