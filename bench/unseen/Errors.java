import java.util.*;

/** Validates records the way business code does: by throwing, wrapping and catching. */
public class Errors {
    static class InvalidField extends Exception {
        InvalidField(String field, Throwable cause) { super("invalid " + field, cause); }
    }

    static int field(String name, String text) throws InvalidField {
        try {
            int value = Integer.parseInt(text.trim());
            if (value < 0) throw new IllegalArgumentException("negative");
            return value;
        } catch (IllegalArgumentException e) {
            throw new InvalidField(name, e);
        }
    }

    static int record(String line) throws InvalidField {
        try (Scanner unused = null) {
            String[] parts = line.split(",");
            return field("count", parts[0]) * field("price", parts[1]) / field("share", parts[2]);
        }
    }

    static int nested(String line, int depth) throws InvalidField {
        try {
            return depth == 0 ? record(line) : nested(line, depth - 1);
        } finally {
            finished++;
        }
    }

    static long finished;

    public static void main(String[] args) {
        String[] lines = {"3,4,2", "x,1,1", "5,6", "7,-1,3", "8,9,0", " 12 ,13,4", null};
        Map<String, Integer> failures = new TreeMap<>();
        long sum = 0;
        for (int i = 0; i < 700_000; i++) {
            try {
                sum += nested(lines[i % lines.length], i % 5);
            } catch (InvalidField | RuntimeException e) {
                failures.merge(e.getClass().getSimpleName(), 1, Integer::sum);
            }
        }
        System.out.println(sum + " " + finished + " " + failures);
    }
}
