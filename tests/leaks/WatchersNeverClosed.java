import java.io.*;
import java.nio.file.*;

/** Each reload of the configuration starts a watch service, with its thread and its descriptors. */
public class WatchersNeverClosed {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static void reload() throws IOException {
        WatchService watcher = FileSystems.getDefault().newWatchService();
        if (FIXED) watcher.close();
    }

    public static void main(String[] args) throws IOException {
        for (int i = 0; i < 50; i++) {
            reload();
            for (int request = 0; request < 200; request++) scratch = new byte[5000];
        }
    }
}
