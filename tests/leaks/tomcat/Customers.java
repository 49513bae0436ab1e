import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.IntStream;

/** Usage: Customers PORT REQUESTS REDEPLOYMENTS WEB.XML LOG. It asks a Tomcat on this machine for pages, many at a time. */
public class Customers {
    static boolean get(String port, int item) {
        try {
            HttpURLConnection connection = (HttpURLConnection) URI.create("http://127.0.0.1:" + port + "/shop/" + item + "?item=" + item).toURL().openConnection();
            try (InputStream in = connection.getInputStream()) {
                return in.readAllBytes().length > 0;
            }
        } catch (IOException e) {
            return false;
        }
    }

    static void load(String port, int requests) {
        if (IntStream.range(0, requests).parallel().filter(item -> get(port, item)).count() != requests) throw new Error("a request failed");
    }

    static long reloads(Path log) throws IOException {
        return Files.readAllLines(log).stream().filter(line -> line.contains("is completed")).count();
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "47");
        for (int i = 1; i <= Integer.parseInt(args[2]); i++) {
            load(args[0], 40);
            Files.setLastModifiedTime(Path.of(args[3]), FileTime.fromMillis(1_600_000_000_000L + 10_000L * i));
            for (int tries = 0; reloads(Path.of(args[4])) < i; tries++) {
                if (tries == 3000) throw new Error("Tomcat did not redeploy");
                Thread.sleep(20);
            }
        }
        load(args[0], Integer.parseInt(args[1]));
    }
}
