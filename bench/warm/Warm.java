import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Usage: Warm SECONDS CLASS [ARGUMENT]... Repeats a program's main in this one process, for so many seconds and at least
 * six times. Prints the median milliseconds of the last third of the rounds. What the program prints is dropped.
 */
public class Warm {
    public static void main(String[] args) throws Exception {
        Method main = Class.forName(args[1]).getMethod("main", String[].class);
        main.setAccessible(true);
        Object arguments = Arrays.copyOfRange(args, 2, args.length);
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        List<Long> nanos = new ArrayList<>();
        long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        for (long start; (start = System.nanoTime()) < end || nanos.size() < 6; nanos.add(System.nanoTime() - start)) {
            main.invoke(null, arguments);
        }
        List<Long> last = nanos.subList(nanos.size() * 2 / 3, nanos.size());
        last.sort(null);
        out.println(last.get(last.size() / 2) / 1e6);
        out.flush();
        System.exit(0); // A server may still be up.
    }
}
