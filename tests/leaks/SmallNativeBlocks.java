/** Of the two blocks that each call takes from a JNI library, the smaller is never freed. */
public class SmallNativeBlocks {
    static final boolean FIXED = Boolean.getBoolean("fixed");

    static void encode() {
        long work = Codec.open(2000), header = Codec.open(100);
        Codec.close(work);
        if (FIXED) Codec.close(header);
    }

    public static void main(String[] args) {
        for (int i = 0; i < 200_000; i++) encode();
    }
}
