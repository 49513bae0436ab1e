import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Strings, hashing and boxing: splits text into words, counts them and sorts the counts. */
public class Words {
    static String sentence(Random random) {
        String[] syllables = {"ka", "to", "mi", "ra", "sen", "lo", "ver", "an", "is", "que", "bo", "dum"};
        StringBuilder text = new StringBuilder();
        for (int word = 0; word < 12; word++) {
            int start = text.length();
            for (int n = 1 + random.nextInt(4); n > 0; n--) text.append(syllables[random.nextInt(syllables.length)]);
            if (word == 0) text.setCharAt(start, Character.toUpperCase(text.charAt(start)));
            text.append(word == 11 ? '.' : ' ');
        }
        return text.toString();
    }

    public static void main(String[] args) {
        Random random = new Random(2);
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 5_000; i++) lines.add(sentence(random));
        for (int round = 0; round < 16; round++) {
            Map<String, Integer> counts = new HashMap<>();
            for (String line : lines) {
                for (String word : line.toLowerCase().replace(".", "").split(" ")) counts.merge(word, 1, Integer::sum);
            }
            List<Map.Entry<String, Integer>> ranked = new ArrayList<>(counts.entrySet());
            ranked.sort(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()));
            System.out.println(ranked.size() + " " + ranked.get(round));
        }
    }
}
