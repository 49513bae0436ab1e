import java.util.*;

/** No leak: a dictionary is loaded when it is first needed, and a window of readings slides on. */
public class LazyDictionary {
    static volatile Object scratch;

    static final class Dictionary {
        static final Map<String, String> WORDS = new TreeMap<>();

        static {
            for (int i = 0; i < 40_000; i++) WORDS.put("word " + i, "the meaning of word " + i);
        }
    }

    static final NavigableMap<Integer, double[]> WINDOW = new TreeMap<>();

    public static void main(String[] args) {
        for (int second = 0; second < 100_000; second++) {
            WINDOW.put(second, new double[100]);
            WINDOW.headMap(second - 8_000).clear();
            if (second > 55_000) scratch = Dictionary.WORDS.get("word 7");
        }
    }
}
