import java.net.URI;
import java.nio.file.*;

/** No leak: late in the run it lists the JDK's classes, and the JDK maps and indexes its image. */
public class ListsTheImage {
    static volatile Object scratch;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 100_000; i++) scratch = new byte[1000];
        try (var files = Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base"))) {
            System.out.println(files.count() > 1000);
        }
    }
}
