import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** Has javac compile a few hundred files, the small workloads in many packages, and sums up what it wrote. */
public class Javac {
    static List<Path> walk(Path folder) throws Exception {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.sorted(Comparator.reverseOrder()).toList();
        }
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("javac");
        List<String> arguments = new ArrayList<>(List.of("-g", "-proc:none", "-d", folder.toString()));
        for (Path source : walk(Path.of("bench/workloads"))) {
            if (Files.isDirectory(source)) continue;
            String text = Files.readString(source);
            for (int copy = 0; copy < 20; copy++) {
                Path file = Files.createDirectories(folder.resolve("p" + copy)).resolve(source.getFileName());
                arguments.add(Files.writeString(file, "package p" + copy + ";\n" + text).toString());
            }
        }
        int status = ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments.toArray(String[]::new));
        CRC32 checksum = new CRC32();
        int classes = 0;
        for (Path path : walk(folder)) {
            if (path.toString().endsWith(".class")) {
                checksum.update(Files.readAllBytes(path));
                classes++;
            }
            Files.delete(path);
        }
        System.out.println("status " + status + ", " + classes + " classes");
        System.err.println("checksum " + checksum.getValue()); // It differs between releases of the JDK.
    }
}
