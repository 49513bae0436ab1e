/** The leak is one object: a StringBuilder's array, replaced by a larger one now and then. */
public class LogBuffer {
    static final StringBuilder LOG = new StringBuilder();

    static void log(String line) { LOG.append(line); }

    public static void main(String[] args) {
        String line = "x".repeat(400);
        long work = 0;
        for (int i = 0; i < 15_000; i++) {
            work += new byte[6000].length;
            log(line);
        }
    }
}
