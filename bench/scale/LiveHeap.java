// options: -Xmx8g
// each: 400 4000

/** Keeps so many megabytes alive in objects of about a hundred bytes, and collects them in full. */
public class LiveHeap {
    record Link(Link next, long[] payload) {}

    static Link[] fill(int megabytes) {
        Link[] chains = new Link[megabytes * 64];
        for (int i = 0; i < chains.length; i++)
            for (int j = 0; j < 80; j++) chains[i] = new Link(chains[i], new long[21]);
        return chains;
    }

    public static void main(String[] args) {
        Link[] chains = fill(Integer.parseInt(args[0]));
        long start = System.nanoTime();
        System.gc();
        System.out.println("a full collection in milliseconds|" + (System.nanoTime() - start) / 1e6);
        System.out.println(chains.length);
    }
}
