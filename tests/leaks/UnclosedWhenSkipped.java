// One path forgets to close its file. Collections come often, so the cleaner never lets many pile up.
import java.io.*;

public class UnclosedWhenSkipped {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static void load(boolean skip) throws IOException {
        InputStream in = new FileInputStream("/dev/zero");
        if (skip && !FIXED) return;
        scratch = in.readNBytes(40_000);
        in.close();
    }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 1500; i++) load(i % 5 == 0);
    }
}
