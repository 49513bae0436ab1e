import java.util.ArrayList;
import java.util.List;

/**
 * Meets a real promotion failure under -Xms64m -Xmx64m -Xmn32m. Yesterday's records fill most of the old generation
 * and then die. Before a full collection has noticed, more of today's survive than the old generation has room for.
 */
public class Burst {
    static List<byte[]> records;
    static byte[] scratch;

    static void load(int megabytes) {
        records = new ArrayList<>();
        for (int i = 0; i < megabytes * 1024; i++) records.add(new byte[1008]);
    }

    static void work(int megabytes) {
        for (int i = 0; i < megabytes * 1024; i++) scratch = new byte[1008];
    }

    public static void main(String[] args) {
        load(14);
        System.gc();
        load(26);
        work(40);
        System.out.println(records.size() + " records intact");
    }
}
