// options: -Xmx8g
// each: 400 4000
import java.nio.file.Files;
import java.nio.file.Path;

/** Drops a peak of so many megabytes, and then waits for ten seconds. It never asks for a collection. */
public class AfterPeak {
    public static void main(String[] args) throws Exception {
        System.out.println(LiveHeap.fill(Integer.parseInt(args[0])).length);
        Thread.sleep(10_000);
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmRSS:"))
                System.out.println("resident megabytes 10 s later|" + Long.parseLong(line.replaceAll("\\D", "")) / 1024.0);
    }
}
