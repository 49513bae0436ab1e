/** No leak: the last batch has been found dead, and its slow finalizers have not had their turn. */
public class FinalizersJustDue {
    static volatile Object scratch;

    static final class Image {
        final byte[] pixels = new byte[2000];

        @Override protected void finalize() throws InterruptedException { Thread.sleep(100); }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 200_000; i++) scratch = new byte[1000];
        for (int i = 0; i < 600; i++) new Image();
        System.gc();
    }
}
