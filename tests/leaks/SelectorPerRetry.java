import java.io.*;
import java.nio.channels.*;

/** Each failed connection attempt opens a selector that nobody closes. */
public class SelectorPerRetry {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static void connect() throws IOException {
        Selector selector = Selector.open();
        selector.selectNow();
        if (FIXED) selector.close();
    }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 600; i++) {
            connect();
            scratch = new byte[20_000];
        }
    }
}
