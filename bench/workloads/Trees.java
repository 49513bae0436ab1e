/** Allocation and recursion: builds and walks short-lived binary trees beside a long-lived one. */
public class Trees {
    static final class Node {
        final Node left, right;

        Node(Node left, Node right) {
            this.left = left;
            this.right = right;
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    static Node build(int depth) {
        return depth == 0 ? new Node(null, null) : new Node(build(depth - 1), build(depth - 1));
    }

    public static void main(String[] args) {
        int maxDepth = 17;
        Node lasting = build(maxDepth);
        for (int depth = 4; depth <= maxDepth; depth += 2) {
            long nodes = 0;
            for (int i = 0; i < 32 << (maxDepth - depth); i++) nodes += build(depth).size();
            System.out.println("depth " + depth + ": " + nodes);
        }
        System.out.println(lasting.size());
    }
}
