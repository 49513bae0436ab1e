import java.io.IOException;
import java.io.PrintStream;
import java.util.Random;

/**
 * Usage: Generator SEED... Writes the random Java program that each seed stands for, and All.java, which runs them in
 * turn. A program's methods mix every type, side effects inside expressions, loops, handlers, locks, objects that escape
 * late, and calls small enough to inline on receivers that change as the run goes on. It prints a digest of each
 * method's results, exceptions and their stack traces, which every correct JVM computes alike.
 */
public class Generator {
    static final int METHODS = 8;

    static final String FRAME = """
        public class %s {
            interface Sized { default int size(int n) { return n + 1; } }
            static class Shape implements Sized {
                byte b; char c; short s; int i; long j; float f; double d; volatile int v; Shape next;
                int area(int n) { return i + n; }
                Shape other() { return next; }
                final long wide(long n) { return j ^= n; }
                synchronized int locked(int n) { return v / n; }
            }
            static class Round extends Shape { int area(int n) { return i++ / n; } Shape other() { return this; } }
            static class Flat extends Shape { public int size(int n) { return super.size(n) * b; } }
            static final class Odd extends Round { int area(int n) { return next.size(n); } Shape other() { return new Flat(); } }
            static final class Pair {
                byte b; char c; int i; long j; double d; float f; Shape o; Pair inner;
                Pair(int i, long j, Shape o) { this.i = i; this.j = j; this.o = o; }
                Pair plus(Pair other) { return new Pair(i + other.i, j ^ other.j, other.o); }
                int sum() { return b + c + i + (int) j + Double.hashCode(d + f) + (inner == null ? 0 : inner.i); }
            }
            static Pair escaped = new Pair(0, 0, null);
            static long many(int a, long b, double c, float d, Shape e, long f, int g, double h, Shape i, float j, int k) {
                if (k %% 5 == 4) return many(k, f, h, j, i, b, a, c, e, d, k >>> 3);
                return a + 3 * b + Double.hashCode(c - h) + Float.hashCode(d / j) + (e == i ? f : g);
            }
            static final int LATE = Integer.parseInt("7");
            static final Shape FIXED = new Round();
            static int si; static long sj; static float sf; static double sd; static Shape ss;
            static byte[] bs = new byte[8]; static char[] cs = new char[8]; static short[] hs = new short[8];
            static int[] is = new int[8]; static long[] js = new long[8]; static float[] fs = new float[8];
            static double[] ds = new double[8]; static Shape[] os = new Shape[8];
            static int apply(java.util.function.IntUnaryOperator operator, int n) { return operator.applyAsInt(n); }
            static int trace(Throwable t) {
                int sum = t.getClass().getName().hashCode();
                for (StackTraceElement frame : t.getStackTrace()) sum = sum * 31 + frame.getLineNumber();
                return sum;
            }
            static Shape make(int n) {
                Shape shape = switch (n) { case 0 -> new Shape(); case 1 -> new Round(); case 2 -> new Flat(); default -> new Odd(); };
                shape.next = FIXED;
                return shape;
            }
            interface Body { long run(int i, long j, float f, double d, Shape o); }
            static void drive(String name, Body body) {
                long sum = 0;
                for (int n = 0; n < 900; n++) {
                    int kinds = n < 700 ? 1 + name.length() %% 2 : 4;
                    os[n & 7] = make(n %% kinds);
                    FIXED.next = ss = make(0);
                    fs[n & 7] = sf = n;
                    ds[n & 7] = sd = -n;
                    try {
                        sum = sum * 31 + body.run(n * 37 - 99, n * 0x1234567890L, n / 8f, 3 - n / 7d, n %% 401 == 400 ? null : make(n %% kinds));
                    } catch (RuntimeException e) {
                        sum = sum * 31 + trace(e);
                    }
                    sum += si + sj + bs[n & 7] + cs[n & 7] + hs[n & 7] + is[n & 7] + js[n & 7] + Double.hashCode(sd + sf);
                    sum += escaped.sum();
                }
                System.out.println(name + " " + sum);
            }
        """;

    final Random random;
    int callable, loops; // How many of the small methods may be called; how many loop counters have been named.

    Generator(long seed) { random = new Random(seed); }

    String pick(String... choices) { return choices[random.nextInt(choices.length)]; }

    /** Fills the holes of a pattern: $I, $J, $F, $D, $O and $Z are expressions, $X an index and $S a block. */
    String fill(String pattern, int depth) {
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < pattern.length(); at++) {
            if (pattern.charAt(at) != '$') {
                text.append(pattern.charAt(at));
                continue;
            }
            char hole = pattern.charAt(++at);
            text.append(switch (hole) {
                case 'X' -> expression('I', depth - 1) + (random.nextInt(30) == 0 ? " & 8" : " & 7");
                case 'S' -> block(depth - 1);
                case 'L' -> fill(variable(pattern.charAt(++at)), depth - 1);
                default -> expression(hole, depth - 1);
            });
        }
        return text.toString();
    }

    String variable(char type) {
        return switch (type) {
            case 'I' -> pick("i", "i", "k", "k", "si", "q.i", "q.b", "q.c", "o.i", "o.v", "o.b", "p.c", "p.s", "is[$X]", "bs[$X]", "cs[$X]", "hs[$X]");
            case 'J' -> pick("j", "j", "m", "sj", "q.j", "o.j", "js[$X]");
            case 'F' -> pick("f", "f", "sf", "q.f", "o.f", "fs[$X]");
            case 'D' -> pick("d", "d", "sd", "q.d", "p.d", "ds[$X]");
            default -> pick("o", "p", "p", "ss", "q.o", "o.next", "os[$X]");
        };
    }

    String leaf(char type) {
        return switch (type) {
            case 'I' -> pick("i", "i", "k", "k", "si", "LATE", "1", "-1", "2", "31", "33", "255", "70000", "Integer.MIN_VALUE");
            case 'J' -> pick("j", "j", "m", "sj", "1L", "-1L", "0xffffffffL", "Long.MIN_VALUE", "1000000007L");
            case 'F' -> pick("f", "f", "sf", "0f", "2f", "-0.3f", "Float.NaN");
            case 'D' -> pick("d", "d", "sd", "-0d", "1d", "1e17", "0.1");
            case 'O' -> pick("o", "p", "ss", "FIXED");
            default -> pick("i < k", "j > m", "o == p", "(i & 1) == 0", "d < f");
        };
    }

    String expression(char type, int depth) {
        if (depth <= 0 || random.nextInt(5) == 0) return "(" + leaf(type) + ")";
        String self = "$" + type, place = "$L" + type, compare = pick("<", "<=", "==", "!=", ">", ">=");
        String arithmetic = pick("+", "+", "-", "*", "/", "%"), bits = pick("&", "|", "^", "<<", ">>", ">>>");
        String pattern = switch (type) {
            case 'I' -> pick("$I + $I", "$I " + arithmetic + " $I", "$I " + bits + " $I", "(int) $J", "(int) $F", "(int) $D",
                "(byte) $I + 0", "(char) $I + 0", "(short) $I + 0", "$O.area($I)", "((Sized) $O).size($I)", "$O.locked($I)",
                "Math.min($I, $I)", "Math.abs($I)", "Integer.valueOf($I).hashCode()", "apply(n -> n * LATE + si, $I)",
                "Float.floatToIntBits($F)", "(\"n\" + $I).length()", "new int[$X].length",
                "q.plus(new Pair($I, $J, $O)).sum()", "Integer.rotateLeft($I, $I)", "Long.numberOfTrailingZeros($J)",
                "Integer.bitCount($I) + Integer.numberOfLeadingZeros($I)", "Long.compare($J, $J)", "$I / 7 + $I % 10",
                "\"ab\\u00e9\".charAt($X & 3) + 0",
                callable == 0 ? "-$I" : "small" + random.nextInt(callable) + "($I, $J, $F, $D, $O)");
            case 'J' -> pick("$J " + arithmetic + " $J", "$J " + bits + " $J", "$J " + bits + " $I", "(long) $I", "(long) $D",
                "(long) $F", "-$J", "$O.wide($J)", "Math.max($J, $J)", "Double.doubleToLongBits($D)",
                "many($I, $J, $D, $F, $O, j, k, d, p, f, $I)", "Long.rotateLeft($J, $I)", "$J / 1000 + $J % 7");
            case 'F' -> pick("$F " + arithmetic + " $F", "(float) $I", "(float) $J", "(float) $D", "-$F", "Math.min($F, $F)");
            case 'D' -> pick("$D " + arithmetic + " $D", "$D * $D + $D", "(double) $I", "(double) $J", "(double) $F", "Math.sqrt($D)",
                "Math.abs($D)", "-$D");
            case 'O' -> pick("$O.other()", "make($X)", "(Shape) new Odd()", "(Shape) (Round) $O", "$LO", "$LO = $O", "$Z ? $O : $O");
            default -> pick("$I " + compare + " $I", "$J " + compare + " $J", "$F " + compare + " $F", "$D " + compare + " $D",
                "$Z && $Z", "$Z || $Z", "!$Z", "$Z ^ $Z", "$O instanceof " + pick("Round", "Flat", "Odd"), "$O != $O", "$O == null");
        };
        if (type != 'Z' && type != 'O' && random.nextInt(3) == 0) {
            pattern = pick(place, place + "++", "--" + place, place + " += " + self, place + " *= " + self, "$Z ? " + self + " : " + self);
        }
        return "(" + fill(pattern, depth) + ")";
    }

    String statement(int depth) {
        String n = "n" + loops++;
        if (depth <= 1 || random.nextBoolean()) {
            return fill(pick("i = $I;", "k = $I;", "$LI += $I;", "$LJ = $J;", "$LF = $F;", "$LD = $D;", "$LO = $O;",
                "{ int t = i; i = k; k = t; }", "if ($Z && i % 7 == 0) return $I;",
                "if (i > 27000 && k % 5 == 0) escaped = q;", "{ Pair t = new Pair($I, m, p); t.inner = q; k += t.sum(); }"), 4);
        }
        return fill(pick("if ($Z) $S", "if ($Z) $S else $S", "for (int N = $X; N > 0; N--) { k += N; $S if ($Z) break; }",
            "for (int N = 0; N < is.length; N++) { if ($Z) continue; is[N] += i; $S }",
            "switch ($X) { case 0: $S case 1: case 2: $S break; case 5: $S break; default: $S }",
            "switch ($I % 100) { case -50: $S break; case 3: $S case 90: $S }",
            "try { $S $S } catch (ArithmeticException | ClassCastException N) { k ^= trace(N); $S }",
            "try $S catch (RuntimeException N) { p = FIXED; }", "try $S finally $S", "synchronized ($O) $S").replace("N", n), depth);
    }

    String block(int depth) {
        StringBuilder text = new StringBuilder("{\n");
        for (int count = 1 + random.nextInt(2); count > 0; count--) text.append(statement(depth)).append('\n');
        return text.append('}').toString();
    }

    void print(String name, PrintStream out) {
        String start = "(int i, long j, float f, double d, Shape o) {\nint k = 3; long m = j; Shape p = o; Pair q = new Pair(i, j, o);\n";
        out.printf(FRAME, name);
        for (; callable < 6; callable++) out.println("static int small" + callable + start + "return " + expression('I', 2) + ";\n}");
        for (int method = 0; method < METHODS; method++) {
            out.println("static long large" + method + start + block(3) + block(3)
                + "return i + 3 * k + 5 * j + 7 * m + Float.hashCode(f) + Double.hashCode(d) + (p == o ? 1 : 0) + q.sum();\n}");
        }
        out.println("public static void main(String[] args) {");
        for (int method = 0; method < METHODS; method++) out.printf("drive(\"%s.large%d\", %1$s::large%2$d);%n", name, method);
        out.println("}}");
    }

    public static void main(String[] seeds) throws IOException {
        try (PrintStream all = new PrintStream("All.java")) {
            all.println("public class All { public static void main(String[] args) {");
            for (String seed : seeds) {
                try (PrintStream out = new PrintStream("Random" + seed + ".java")) {
                    new Generator(Long.parseLong(seed)).print("Random" + seed, out);
                }
                all.println("Random" + seed + ".main(args);");
            }
            all.println("}}");
        }
    }
}
