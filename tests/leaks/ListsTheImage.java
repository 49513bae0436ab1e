import java.net.URI;
import java.nio.file.*;
import java.util.*;

/** No leak: late in the run it lists the JDK's classes, as a compiler does, and the JDK maps and indexes its image. */
public class ListsTheImage {
    static final Map<String, FileSystem> IMAGES = new HashMap<>();
    static volatile Object scratch;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 100_000; i++) scratch = new byte[1000];
        URI root = URI.create("jrt:/");
        IMAGES.put("own", FileSystems.getFileSystem(root));
        IMAGES.put("other", FileSystems.newFileSystem(root, Map.of("java.home", System.getProperty("java.home"))));
        for (FileSystem image : IMAGES.values())
            try (var files = Files.walk(image.getPath("/modules/java.base"))) {
                System.out.println(files.count() > 1000);
            }
    }
}
