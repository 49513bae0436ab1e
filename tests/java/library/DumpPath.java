// A heap dump goes to the file that Java's own calls know by that name, whatever its characters.
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;

public class DumpPath {
    public static void main(String[] args) throws Exception {
        Path file = Files.createTempDirectory("\u00e9 \ud83d\ude00").resolve("heap.hprof");
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(file.toString(), true);
        System.out.println(Files.deleteIfExists(file)); // prints: true
        Files.delete(file.getParent());
    }
}
