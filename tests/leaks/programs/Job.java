import java.util.ArrayList;
import java.util.List;

/** Hoards in an object that nothing holds by the end of main. */
public class Job {
    private final List<byte[]> results = new ArrayList<>();

    void run() {
        for (int i = 0; i < 60_000; i++) results.add(new byte[1000]);
    }

    public static void main(String[] args) {
        new Job().run();
    }
}
