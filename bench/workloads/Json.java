import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Characters, switches and type tests: prints a document as JSON and parses it back by recursive descent. */
public class Json {
    private final String text;
    private int position;

    Json(String text) { this.text = text; }

    boolean take(char expected) {
        while (Character.isWhitespace(text.charAt(position))) position++;
        if (text.charAt(position) != expected) return false;
        position++;
        return true;
    }

    Object value() {
        if (take('{')) {
            Map<String, Object> object = new LinkedHashMap<>();
            while (!take('}')) {
                String key = (String) value();
                take(':');
                object.put(key, value());
                take(',');
            }
            return object;
        }
        if (take('[')) {
            List<Object> array = new ArrayList<>();
            for (; !take(']'); take(',')) array.add(value());
            return array;
        }
        if (take('"')) return string();
        int start = position;
        while (Character.isLetterOrDigit(text.charAt(position))) position++;
        String word = text.substring(start, position);
        return switch (word) {
            case "true" -> true;
            case "false" -> false;
            default -> Integer.valueOf(word);
        };
    }

    String string() {
        StringBuilder string = new StringBuilder();
        for (char c; (c = text.charAt(position++)) != '"';) string.append(c == '\\' ? text.charAt(position++) : c);
        return string.toString();
    }

    static void print(Object value, StringBuilder out) {
        String separator = "";
        if (value instanceof Map<?, ?> object) {
            out.append('{');
            for (Map.Entry<?, ?> entry : object.entrySet()) {
                print(entry.getKey(), out.append(separator));
                print(entry.getValue(), out.append(": "));
                separator = ", ";
            }
            out.append('}');
        } else if (value instanceof List<?> array) {
            out.append('[');
            for (Object element : array) {
                print(element, out.append(separator));
                separator = ", ";
            }
            out.append(']');
        } else if (value instanceof String string) {
            out.append('"').append(string.replace("\"", "\\\"")).append('"');
        } else {
            out.append(value);
        }
    }

    public static void main(String[] args) {
        Random random = new Random(6);
        List<Object> people = new ArrayList<>();
        for (int id = 0; id < 1_000; id++) {
            Map<String, Object> person = new LinkedHashMap<>();
            person.put("id", id);
            person.put("name", "Person \"" + Integer.toString(random.nextInt(1 << 30), 36) + "\"");
            person.put("active", random.nextBoolean());
            person.put("scores", List.of(random.nextInt(1000), random.nextInt(1000), random.nextInt(1000)));
            person.put("address", Map.of("street", random.nextInt(200) + " Long Street"));
            people.add(person);
        }
        Object document = people;
        long characters = 0;
        for (int round = 0; round < 50; round++) {
            StringBuilder out = new StringBuilder();
            print(document, out);
            characters += out.length();
            document = new Json(out.toString()).value();
        }
        System.out.println(characters + " " + document.equals(people));
    }
}
