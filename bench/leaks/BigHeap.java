import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Leaks very many small objects, in one of three shapes, for timing the search: `BigHeap list|map|graph`. */
public class BigHeap {
    static final class Node {
        Node next, other;
    }

    static Node head;
    static Node[] nodes;
    static final Map<Integer, int[]> MAP = new HashMap<>();

    /** A list 10 million long, with a second object for each link. */
    static void list() {
        for (int i = 0; i < 10_000_000; i++) {
            Node node = new Node();
            node.next = head;
            node.other = new Node();
            head = node;
        }
    }

    static void map() {
        for (int i = 0; i < 6_666_667; i++) MAP.put(i, new int[1]);
    }

    /** Every edge leads to a random place in the heap. */
    static void graph() {
        Random random = new Random(1);
        nodes = new Node[20_000_000];
        for (int i = 0; i < nodes.length; i++) {
            nodes[i] = new Node();
            nodes[i].next = nodes[random.nextInt(i + 1)];
            nodes[i].other = nodes[random.nextInt(i + 1)];
        }
    }

    public static void main(String[] args) {
        switch (args[0]) {
            case "list" -> list();
            case "map" -> map();
            default -> graph();
        }
    }
}
