import java.util.*;

/** A filter is combined with each new condition, so its tree of five kinds of node grows without end. */
public class PredicateTree {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    interface Node {}
    record And(Node left, Node right) implements Node {}
    record Or(Node left, Node right) implements Node {}
    record Not(Node operand) implements Node {}
    record Unless(Node condition, Node body) implements Node {}

    static final class Match implements Node {
        final char[] pattern = new char[200];
    }

    static Node filter = new Match();

    public static void main(String[] args) {
        Random random = new Random(5);
        for (int i = 0; i < 20_000; i++) {
            Node old = FIXED ? new Match() : filter, next = new Match();
            filter = switch (random.nextInt(4)) {
                case 0 -> new And(old, next);
                case 1 -> new Or(next, old);
                case 2 -> new Not(new And(next, old));
                default -> new Unless(next, old);
            };
            scratch = new byte[3000];
        }
    }
}
