// options: -Xms512m -Xmx512m -Xmn64m -Xlog:gc
import java.util.Random;

/** Trees of mixed lifetimes: most die at once, some after a while, and a few last. */
public class MixedTrees {
    record Node(Node left, Node right) {}

    static Node build(int depth) {
        return depth == 0 ? new Node(null, null) : new Node(build(depth - 1), build(depth - 1));
    }

    static int size(Node node) {
        return node == null ? 0 : 1 + size(node.left) + size(node.right);
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Node[] recent = new Node[64], lasting = new Node[1024];
        long nodes = 0;
        for (int i = 0; i < 40_000; i++) {
            Node tree = build(8 + random.nextInt(4));
            if (i % 4 == 0) recent[random.nextInt(recent.length)] = tree;
            if (i % 16 == 0) lasting[random.nextInt(lasting.length)] = tree;
        }
        for (Node tree : lasting) nodes += size(tree);
        for (Node tree : recent) nodes += size(tree);
        System.out.println(nodes);
    }
}
