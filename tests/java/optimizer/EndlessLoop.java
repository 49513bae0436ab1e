// The optimiser finishes with a loop that never would.
// also: withdrawn
public class EndlessLoop {
    static boolean never;

    static void maybe() {
        if (never) {
            boolean done = false;
            while (!done) {}
        }
    }

    static void outer() { maybe(); }

    public static void main(String[] args) {
        maybe();
        outer();
        System.out.println("finished"); // prints: finished
    }
}
