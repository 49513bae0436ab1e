// Drives the library methods that run as C with random and out-of-range arguments. Each line is a digest of all the
// results and exceptions, which the methods' own Java bodies give too.
import java.math.BigInteger;
import java.nio.charset.*;
import java.util.*;
import java.util.concurrent.Callable;

public class Leaves {
    static final Random random = new Random(1);
    static long digest;

    static void note(Callable<Object> action) {
        Object outcome;
        try {
            outcome = action.call();
        } catch (Exception e) {
            outcome = e.getClass().getName();
        }
        for (char c : Arrays.deepToString(new Object[] {outcome}).toCharArray()) digest = digest * 1_000_003 + c;
    }

    static int index() { return random.nextInt(20) == 0 ? random.nextInt() : random.nextInt(14) - 1; }
    static char letter() { return "aaabbb-019\u00e9\u20ac".charAt(random.nextInt(random.nextInt(4) == 0 ? 12 : 10)); }
    static BigInteger number() { return new BigInteger(random.nextInt(700), random).subtract(BigInteger.ONE.shiftLeft(random.nextInt(300))); }

    static String text() {
        if (random.nextInt(50) == 0) return null;
        char[] chars = new char[random.nextInt(random.nextBoolean() ? 3 : 24)];
        for (int i = 0; i < chars.length; i++) chars[i] = letter();
        return new String(chars);
    }

    static void strings() {
        String a = text(), b = text();
        note(() -> List.of(a.hashCode(), a.length(), a.equals(b), a.equals(new String(a.toCharArray()))));
        note(() -> List.of(a.compareTo(b), (a + b).compareTo(a + a), a.startsWith(b, index()), a.endsWith(b)));
        note(() -> List.of(a.indexOf(letter(), index()), a.lastIndexOf(letter(), index()), a.indexOf(b, index())));
        note(() -> List.of(a.toUpperCase(Locale.ROOT), (a + "I").toLowerCase(new Locale(random.nextBoolean() ? "tr" : "en"))));
        note(() -> List.of(a.toLowerCase(Locale.ROOT) == a, a.replace(letter(), letter()), a.equalsIgnoreCase(b)));
        note(() -> a.regionMatches(true, index(), a.toUpperCase(Locale.ROOT), index(), index()));
        char c = (char) random.nextInt(160);
        note(() -> List.of(Character.isLetter(c), Character.isDigit(c), Character.isLetterOrDigit(c), Character.isWhitespace(c),
                Character.isUpperCase(c), Character.isLowerCase(c), Character.toUpperCase(c), Character.toLowerCase((int) c)));
        note(() -> a.charAt(index()));
        note(() -> a.substring(index(), index()));
        note(() -> new StringBuilder(index() & 15).append(a).append(letter()).append(index()).append(b).append(random.nextLong()));
        note(() -> new StringBuffer().append(a).append(letter()).append(index()));
        note(() -> { char[] chars = new char[12]; a.getChars(index(), index(), chars, index()); return chars; });
        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
            note(() -> new String(a.getBytes(charset), charset));
            note(() -> charset.decode(charset.encode(java.nio.CharBuffer.wrap(a.toCharArray()))));
        }
    }

    static void arrays() {
        int[] ints = random.ints(index() & 63, 0, 2).toArray(), other = ints.clone();
        long[] longs = random.longs(index() & 15).toArray();
        String[] texts = new String[8];
        note(() -> { Arrays.fill(other, index(), index(), -1); return other; });
        note(() -> { Arrays.fill(longs, index(), index(), Long.MIN_VALUE); return longs; });
        note(() -> { char[] chars = new char[5]; Arrays.fill(chars, letter()); return chars; });
        note(() -> { Arrays.fill((Object[]) texts, index(), index(), random.nextBoolean() ? "s" : (Object) 1); return texts; });
        note(() -> List.of(Arrays.equals(ints, other), Arrays.mismatch(ints, other), Arrays.compare(ints, other)));
        note(() -> List.of(Arrays.hashCode(ints), Arrays.hashCode(longs), Arrays.hashCode(number().toByteArray())));
        Object[] boxes = random.ints(24).boxed().toArray();
        note(() -> { System.arraycopy(boxes, index(), boxes, index(), index()); return boxes; });
        note(() -> Arrays.copyOf(texts, index() % 20));
        note(() -> Arrays.copyOfRange(longs, index() % 20, index() % 20));
        note(() -> { int[] many = random.ints(random.nextInt(200), -50, 50).toArray(); Arrays.sort(many); return many; });
        note(() -> { long[] many = random.longs(random.nextInt(100)).toArray(); Arrays.sort(many, 0, index()); Arrays.sort(many); return many; });
        double[] specials = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, -2.5, -1, 1, Double.MIN_VALUE};
        note(() -> { double[] many = random.ints(random.nextInt(100), 0, 8).mapToDouble(i -> specials[i]).toArray(); Arrays.sort(many); return Arrays.hashCode(many); });
    }

    static void numbers() {
        long bits = random.nextLong() >> random.nextInt(64) << random.nextInt(64);
        double real = random.nextInt(41) / 4.0 - 5;
        note(() -> List.of(Long.numberOfLeadingZeros(bits), Long.numberOfTrailingZeros(bits), Long.bitCount(bits), Long.reverseBytes(bits)));
        note(() -> List.of(Integer.numberOfLeadingZeros((int) bits), Integer.numberOfTrailingZeros((int) bits), Integer.reverseBytes((int) bits)));
        note(() -> Integer.parseInt(Long.toString(bits >> 31)));
        note(() -> String.format(random.nextBoolean() ? Locale.US : new Locale("he"), "%d %.1f", bits, real));
        note(() -> Long.parseLong(text()));
        note(() -> List.of(Math.floor(real), Math.ceil(real), Math.rint(real), Math.sqrt(real), Math.fma(real, 0.1, 1)));
        note(() -> List.of(Math.multiplyHigh(bits, random.nextLong()), Math.pow(real, 2), Math.pow(real, real / 0)));
    }

    static void bigIntegers() {
        BigInteger a = number(), b = number();
        note(() -> List.of(a.add(b), a.subtract(b), a.multiply(b), a.pow(2), new BigInteger(a.toString())));
        note(() -> a.multiply(BigInteger.valueOf(random.nextInt() >> random.nextInt(32))));
        note(() -> a.divideAndRemainder(b));
        note(() -> a.modPow(BigInteger.valueOf(65537), b.abs().setBit(0)));
    }

    static void show(int rounds, Runnable round) {
        digest = 0;
        for (int i = 0; i < rounds; i++) round.run();
        System.out.println(digest);
    }

    public static void main(String[] args) {
        show(500, Leaves::strings); // prints: -3971053240925476191
        show(300, Leaves::arrays); // prints: 7036479692051847984
        show(300, Leaves::numbers); // prints: -4468490936099120361
        show(100, Leaves::bigIntegers); // prints: 4661962023008573477
    }
}
