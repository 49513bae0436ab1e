// since: 21
import java.util.*;

public class PatternSwitches {
    sealed interface Card permits Suit, Joker {}
    enum Suit implements Card { HEARTS, SPADES { @Override public String toString() { return "spades"; } }, CLUBS }
    record Joker(int worth) implements Card {}
    record Pair<T>(T first, T second) {}
    private static class Secret {}

    static String kind(Object value) {
        return switch (value) {
            case null -> "null";
            case String s when s.isEmpty() -> "empty";
            case String s when s.length() == 1 -> "letter";
            case CharSequence s -> "text";
            case int[] numbers -> "ints";
            case Object[] objects -> "objects";
            case Secret secret -> "secret";
            case Pair(Joker(int a), Joker(int b)) when a == b -> "twins";
            case Pair(Card a, var b) -> "card and more";
            default -> "other";
        };
    }

    static String word(String value) {
        return switch (value) {
            case "yes", "Aa" -> "known";
            case String s when s.startsWith("B") -> "b";
            case "é€" -> "wide";
            case String s -> "unknown";
        };
    }

    static String number(Integer value) {
        return switch (value) {
            case -100_000, 7 -> "listed";
            case Integer i when i > 100 -> "large";
            case Integer i -> "small";
        };
    }

    static String letter(Character value) {
        return switch (value) {
            case 'a', '\uffff' -> "listed";
            case Character c -> "other";
        };
    }

    static String suit(Suit value, boolean trump) {
        return switch (value) {
            case null -> "none";
            case HEARTS -> "hearts";
            case Suit s when trump -> "trump";
            case SPADES -> "spades";
            case Suit s -> "plain";
        };
    }

    static String card(Card value) {
        return switch (value) {
            case Suit.SPADES -> "black";
            case Joker(int worth) when worth > 0 -> "joker";
            case Suit.HEARTS -> "red";
            case Card other -> "rest";
        };
    }

    static <T> void show(java.util.function.Function<T, String> name, List<T> values) {
        for (int i = 0; i < 2000; i++) values.forEach(name::apply);
        System.out.println(values.stream().map(name).toList());
    }

    public static void main(String[] args) {
        show(PatternSwitches::kind, Arrays.asList(null, "", "x", "xy", new StringBuilder(), new int[0], new int[0][], new Secret(), 1)); // prints: [null, empty, letter, text, text, ints, objects, secret, other]
        show(PatternSwitches::kind, List.of(new Pair<>(new Joker(1), new Joker(1)), new Pair<>(new Joker(1), new Joker(2)), new Pair<>(1, 2))); // prints: [twins, card and more, other]
        show(PatternSwitches::word, List.of(new String("yes"), "Aa", "BB", "é€", "")); // prints: [known, known, b, wide, unknown]
        show(PatternSwitches::number, List.of(-100_000, 7, 101, 8)); // prints: [listed, listed, large, small]
        show(PatternSwitches::letter, List.of('a', '\uffff', 'b')); // prints: [listed, listed, other]
        show(s -> suit(s, false), Arrays.asList(null, Suit.HEARTS, Suit.SPADES, Suit.CLUBS)); // prints: [none, hearts, spades, plain]
        show(s -> suit(s, true), List.of(Suit.values())); // prints: [hearts, trump, trump]
        show(PatternSwitches::card, List.of(Suit.SPADES, Suit.HEARTS, Suit.CLUBS, new Joker(1), new Joker(0))); // prints: [black, red, rest, joker, rest]
        try {
            word(null);
        } catch (NullPointerException e) {
            System.out.println("null has no label"); // prints: null has no label
        }
    }
}
