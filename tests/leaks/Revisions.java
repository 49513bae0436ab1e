import java.util.ArrayList;
import java.util.List;

/** Each revision keeps its parents in a list, so the chain loops through a collection thousands of times. */
public class Revisions {
    static final class Revision {
        final List<Revision> parents = new ArrayList<>(1);
        byte[] text;
    }

    static Revision current = new Revision();

    static void edit() {
        Revision next = new Revision();
        next.text = new byte[1500];
        next.parents.add(current);
        current = next;
    }

    public static void main(String[] args) {
        long work = 0;
        for (int i = 0; i < 6_000; i++) {
            edit();
            work += new byte[10_000].length;
        }
    }
}
