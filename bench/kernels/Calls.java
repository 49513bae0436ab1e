// each: fibonacci ackermann machine shapes steps trees lists

/** Small programs of calls, switches and objects. The argument names one. */
public class Calls {
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static long fibonacci() { return fibonacci(37); }

    static int ackermann(int m, int n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }

    static long ackermann() {
        long sum = 0;
        for (int i = 0; i < 80; i++) sum += ackermann(3, 7);
        return sum;
    }

    static long machine() {
        int[] program = {0, 3, 1, 2, 0, 7, 3, 5, 0, 255, 4, 2, 5, 6, 7}, stack = new int[8];
        int pc = 0, sp = 0, variable = 1;
        for (int step = 0; step < 30_000_000; step++)
            switch (program[pc++]) {
                case 0 -> stack[sp++] = program[pc++];
                case 1 -> stack[sp++] = variable;
                case 2 -> stack[--sp - 1] += stack[sp];
                case 3 -> stack[--sp - 1] *= stack[sp];
                case 4 -> stack[--sp - 1] &= stack[sp];
                case 5 -> stack[sp] = stack[sp++ - 1];
                case 6 -> variable = stack[--sp];
                default -> pc = sp = 0;
            }
        return variable;
    }

    interface Shape {
        double area();
    }

    record Circle(double radius) implements Shape {
        public double area() { return Math.PI * radius * radius; }
    }

    record Box(double width, double height) implements Shape {
        public double area() { return width * height; }
    }

    record Triangle(double base, double height) implements Shape {
        public double area() { return base * height / 2; }
    }

    static long shapes() {
        Shape[] shapes = new Shape[1000];
        for (int i = 0; i < shapes.length; i++) shapes[i] = i % 3 == 0 ? new Circle(i) : i % 3 == 1 ? new Box(i, 2) : new Triangle(i, 3);
        double total = 0;
        for (int round = 0; round < 20_000; round++)
            for (Shape shape : shapes) total += shape.area();
        return (long) total;
    }

    abstract static class Step {
        abstract int apply(int x);
    }

    static long steps() {
        Step[] steps = {
            new Step() { int apply(int x) { return x + 1; } }, new Step() { int apply(int x) { return x ^ 5; } },
            new Step() { int apply(int x) { return x * 3; } }, new Step() { int apply(int x) { return x >> 1; } },
        };
        int x = 0;
        for (int i = 0; i < 25_000_000; i++) x = steps[i & 3].apply(x);
        return x;
    }

    static final class Node {
        Node left, right;
        int key;

        Node(int key) { this.key = key; }

        int height() { return 1 + Math.max(left == null ? 0 : left.height(), right == null ? 0 : right.height()); }
    }

    static Node insert(Node tree, int key) {
        if (tree == null) return new Node(key);
        if (key < tree.key) tree.left = insert(tree.left, key);
        else if (key > tree.key) tree.right = insert(tree.right, key);
        return tree;
    }

    static long trees() {
        long total = 0;
        for (int round = 0, key = 1; round < 300; round++) {
            Node tree = null;
            for (int i = 0; i < 4000; i++) tree = insert(tree, key = key * 1664525 + 1013904223);
            total += tree.height();
        }
        return total;
    }

    static long lists() {
        Node list = null;
        long sum = 0;
        for (int round = 0; round < 6000; round++) {
            Node reversed = new Node(round);
            while (list != null) {
                Node next = list.right;
                list.right = reversed;
                reversed = list;
                list = next;
            }
            list = reversed;
            for (Node node = list; node != null; node = node.right) sum += node.key;
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Calls.class.getDeclaredMethod(args[0]).invoke(null));
    }
}
