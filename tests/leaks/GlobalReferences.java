/** A native method makes a global reference to each listener and never deletes it. */
public class GlobalReferences {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final class Listener {
        final byte[] state = new byte[1000];
    }

    public static void main(String[] args) {
        for (int i = 0; i < 8_000; i++) {
            Codec.callBack(new Listener(), FIXED);
            scratch = new byte[5000];
        }
    }
}
