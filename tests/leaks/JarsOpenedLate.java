import java.io.*;
import java.util.*;
import java.util.zip.*;

/** No leak: halfway through, it opens three large jars and keeps them, as a class loader does. */
public class JarsOpenedLate {
    static final List<ZipFile> JARS = new ArrayList<>();
    static volatile Object scratch;

    static void open() throws IOException {
        File file = File.createTempFile("library", ".jar");
        try (var out = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(file)))) {
            for (int i = 0; i < 3000; i++) out.putNextEntry(new ZipEntry("folder/".repeat(20) + i + "/"));
        }
        JARS.add(new ZipFile(file, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE));
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 200_000; i++) {
            scratch = new byte[1000];
            if (i == 100_000) for (int jar = 0; jar < 3; jar++) open();
        }
    }
}
