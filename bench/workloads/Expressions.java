import java.util.Random;

/** Virtual and interface calls with many receivers: evaluates and simplifies random expression trees. */
public class Expressions {
    interface Expression {
        long evaluate(long[] variables);

        default Expression simplify() { return this; }
    }

    record Constant(long value) implements Expression {
        public long evaluate(long[] variables) { return value; }
    }

    record Variable(int index) implements Expression {
        public long evaluate(long[] variables) { return variables[index]; }
    }

    record Choice(Expression test, Expression even, Expression odd) implements Expression {
        public long evaluate(long[] variables) {
            return (test.evaluate(variables) % 2 == 0 ? even : odd).evaluate(variables);
        }
    }

    abstract static class Binary implements Expression {
        Expression left, right;

        abstract long apply(long a, long b);

        public long evaluate(long[] variables) { return apply(left.evaluate(variables), right.evaluate(variables)); }

        public Expression simplify() {
            left = left.simplify();
            right = right.simplify();
            return left instanceof Constant a && right instanceof Constant b ? new Constant(apply(a.value, b.value)) : this;
        }
    }

    static class Sum extends Binary {
        long apply(long a, long b) { return a + b; }
    }

    static class Product extends Binary {
        long apply(long a, long b) { return a * b; }
    }

    static class Difference extends Binary {
        long apply(long a, long b) { return a - b; }
    }

    static class Larger extends Binary {
        long apply(long a, long b) { return Math.max(a, b); }
    }

    static Expression grow(Random random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new Constant(random.nextInt(100)) : new Variable(random.nextInt(4));
        int kind = random.nextInt(5);
        if (kind == 4) return new Choice(grow(random, depth / 2), grow(random, depth - 1), grow(random, depth - 1));
        Binary node = kind == 0 ? new Sum() : kind == 1 ? new Product() : kind == 2 ? new Difference() : new Larger();
        node.left = grow(random, depth - 1);
        node.right = grow(random, depth - 1);
        return node;
    }

    public static void main(String[] args) {
        Random random = new Random(3);
        long sum = 0;
        for (int tree = 0; tree < 100; tree++) {
            Expression expression = grow(random, 8).simplify();
            for (int i = 0; i < 3_200; i++) sum += expression.evaluate(new long[] {i, tree, sum & 255, 7});
        }
        System.out.println(sum);
    }
}
