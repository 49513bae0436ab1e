import java.util.*;
import java.util.function.Supplier;

/**
 * Usage: RandomProgram SEED COUNT. Prints the class Generated: COUNT groups of random methods, and a main that calls
 * each group until it is hot and prints a digest of all that it did. They lean on what the translator finds hard:
 * assignments within expressions, joins, handlers, locks, small callees, and receivers that change late.
 */
public class RandomProgram {
    static final String[] NUMBERS = {"int", "int", "int", "long", "long", "double", "float", "byte", "char", "short"};
    static final String PRELUDE = """
        interface Shape { int f(int x); default long g(Shape s) { return s == this ? 1 : s.f(3); } }
        class Node implements Shape {
            int intF = 1; long longF = 2; double doubleF = 3; float floatF = 4; byte byteF = 5; char charF = 6; short shortF = 7;
            volatile long ticks; Node next;
            public int f(int x) { return x + intF; }
            boolean odd() { return (intF & 1) != 0; }
            synchronized int bump(int by) { return intF += 100 / by; }
        }
        class Twig extends Node { public int f(int x) { return x > 2 ? x - 1 : next.intF; } }
        class Leaf extends Node { boolean odd() { return next == null; } }
        final class Bud extends Twig { public long g(Shape s) { return ++ticks; } }
        public class Generated {
            static int intS; static long longS; static double doubleS; static float floatS; static byte byteS; static char charS; static short shortS;
            static int[] intA; static long[] longA; static double[] doubleA; static float[] floatA; static byte[] byteA; static char[] charA; static short[] shortA;
            static final Node FIXED = new Leaf();
            static int round;
            static long digest;
            static Node make(int n) { return (n &= round < 900 ? 1 : 3) == 0 ? new Node() : n == 1 ? new Twig() : n == 2 ? new Leaf() : new Bud(); }
            static void note(long value) { digest = digest * 31 + value; }
            static void note(Throwable t) { note(t.getClass().getName().length() * 1000 + t.getStackTrace()[0].getLineNumber()); }
            static void run(String name, java.util.function.ToLongBiFunction<Integer, Node> group) {
                intA = new int[4]; longA = new long[4]; doubleA = new double[4]; floatA = new float[4]; byteA = new byte[4]; charA = new char[4]; shortA = new short[4];
                for (round = 0; round < 1500; round++) {
                    Node node = make(round);
                    node.next = round % 50 == 0 ? null : make(round / 2);
                    try { note(group.applyAsLong(round % 7 - 2, node)); } catch (RuntimeException e) { note(e); }
                    note(node.intF + node.longF + node.byteF + node.charF + node.shortF + (Thread.holdsLock(node) ? 1 : 0));
                }
                note(java.util.Arrays.deepHashCode(new Object[] {intA, longA, doubleA, floatA, byteA, charA, shortA, intS, longS, doubleS, floatS, byteS, charS, shortS}));
                System.out.println(name + " " + digest);
            }
        """;

    static Random random;
    static final List<String> callees = new ArrayList<>();
    static int names;

    static String pick(String... choices) { return choices[random.nextInt(choices.length)]; }

    @SafeVarargs
    static String choose(Supplier<String>... choices) { return choices[random.nextInt(choices.length)].get(); }

    static String variable(String type, int depth) {
        return switch (random.nextInt(depth > 0 ? 6 : 3)) {
            case 0, 1 -> type.equals("int") ? pick("i", "j") : type.equals("long") ? "l" : type.equals("double") ? "d" : type + "S";
            case 2 -> type + "S";
            case 3 -> type + "A[" + (random.nextBoolean() ? random.nextInt(4) : number("int", depth - 1) + " & " + pick("3", "3", "3", "7")) + "]";
            default -> node(depth - 1) + "." + type + "F";
        };
    }

    static String node(int depth) {
        if (depth <= 0) return pick("n", "n", "m", "FIXED");
        return choose(() -> node(0), () -> node(0), () -> "n.next", () -> "make(" + number("int", depth - 1) + ")", () -> "new Twig()",
                () -> "(m = " + node(depth - 1) + ")", () -> "(" + condition(depth - 1) + " ? " + node(depth - 1) + " : " + node(depth - 1) + ")",
                () -> random.nextInt(4) == 0 ? "((Twig) (Object) " + node(depth - 1) + ")" : node(0));
    }

    static String condition(int depth) {
        String type = pick(NUMBERS);
        Supplier<String> compare = () -> number(type, depth - 1) + pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + number(type, depth - 1);
        return "(" + (depth <= 0 ? compare.get() : choose(compare, compare, () -> node(depth - 1) + ".odd()", () -> "!" + condition(depth - 1),
                () -> node(depth - 1) + pick(" == null", " != null", " == n", " instanceof Twig", " instanceof Bud", " instanceof Shape"),
                () -> condition(depth - 1) + pick(" && ", " || ") + condition(depth - 1))) + ")";
    }

    static String number(String type, int depth) {
        String other = pick(NUMBERS), whole = pick("int", "long");
        Supplier<String> literal = () -> pick("0", "1", "-1", "2", "7", "255", "65535", "0x80000000", "1L << 40", "0.5", "0.0 / 0", "1e300");
        Supplier<String> binary = () -> number(type, depth - 1) + pick(" + ", " - ", " * ") + number(type, depth - 1);
        String text = depth <= 0 ? choose(literal, () -> variable(type, 0), () -> variable(type, 0)) : choose(
                () -> variable(type, depth), () -> number(other, depth - 1), binary, binary, () -> "-" + number(type, depth - 1),
                () -> number(type, depth - 1) + pick(" / ", " % ") + pick("3", "-1", variable("int", 0)),
                () -> number(whole, depth - 1) + pick(" & ", " | ", " ^ ", " << ", " >> ", " >>> ") + number("int", depth - 1),
                () -> variable(type, depth) + pick(" = ", " += ", " *= ") + number(type, depth - 1),
                () -> random.nextBoolean() ? variable(type, depth) + "++" : "--" + variable(type, depth),
                () -> condition(depth - 1) + " ? " + number(type, depth - 1) + " : " + number(type, depth - 1),
                () -> pick("", "(Shape) ").transform(cast -> "(" + cast + node(depth - 1) + ")") + (random.nextBoolean() ? ".f(" + number("int", depth - 1) : ".g(" + node(depth - 1)) + ")",
                () -> node(depth - 1) + ".bump(" + number("int", depth - 1) + ")",
                () -> "Math." + pick("min", "max") + "(Math.abs(" + number(type, depth - 1) + "), " + number(type, depth - 1) + ")",
                () -> call(depth), () -> call(depth));
        return "(" + type + ") (" + text + ")";
    }

    static String call(int depth) {
        if (callees.isEmpty()) return "i";
        String first = number("int", depth - 1);
        return callees.get(random.nextInt(callees.size())) + "(" + first + ", " + number("long", depth - 1) + ", " + node(depth - 1) + ")";
    }

    static String block(int depth) {
        StringBuilder text = new StringBuilder("{\n");
        for (int count = 1 + random.nextInt(2); count > 0; count--) text.append(statement(depth - 1)).append("\n");
        return text + "}";
    }

    static String statement(int depth) {
        String type = pick(NUMBERS), name = "v" + names++;
        Supplier<String> assign = () -> variable(type, 2) + " = " + number(type, 2) + ";";
        if (depth <= 0) return choose(assign, assign, () -> "note(" + number("long", 2) + ");", () -> "m = " + node(2) + ";",
                () -> "if " + condition(1) + pick(" return l;", " return j;", " throw new IllegalStateException();"));
        return choose(() -> statement(0), () -> "if " + condition(2) + block(depth) + (random.nextBoolean() ? " else " + block(depth) : ""),
                () -> "for (int " + name + " = 0; " + name + " < 3; " + name + "++) { if " + condition(1) + pick(" break; ", " continue; ") + block(depth) + "}",
                () -> "{ int " + name + " = 0; do " + block(depth) + " while (++" + name + " < 2); }",
                () -> "try " + block(depth) + " catch (" + pick("RuntimeException ", "NullPointerException ", "ArithmeticException ") + name + ") { note(" + name + "); " + block(depth) + "}",
                () -> "try " + block(depth) + " finally " + block(1), () -> "synchronized (" + node(1) + ") " + block(depth),
                () -> "switch (" + number("int", 1) + ") { case 0: " + block(1) + " case 1: " + block(1) + " break; case " + pick("2", "900") + ": " + block(1) + "}");
    }

    public static void main(String[] args) {
        random = new Random(Long.parseLong(args[0]));
        StringBuilder main = new StringBuilder("public static void main(String[] args) {\n");
        System.out.print(PRELUDE);
        for (int group = 0; group < Integer.parseInt(args[1]); group++) {
            callees.clear();
            for (int depth : new int[] {0, 0, 1, 3}) {
                String name = "m" + names++, body = depth == 0 ? "" : block(depth);
                System.out.println("static " + pick("", "", "", "synchronized ") + "long " + name + "(int i, long l, Node n) {\n"
                        + "int j = 3; double d = i; Node m = n;\n" + body + "\nreturn " + number("long", depth == 0 ? 1 + random.nextInt(2) : 0) + (depth == 0 ? "" : " + i + j + l + (long) d") + "; }");
                callees.add(name);
            }
            main.append("run(\"%s\", (i, n) -> %1$s(i, round, n));\n".formatted(callees.get(3)));
        }
        System.out.println(main + "} }");
    }
}
