import java.io.*;

/** A test runner captures what is printed in a stream that it never resets. */
public class CapturedOutput {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final ByteArrayOutputStream CAPTURED = new ByteArrayOutputStream();

    public static void main(String[] args) {
        PrintStream out = new PrintStream(CAPTURED);
        for (int test = 0; test < 300; test++) {
            for (int line = 0; line < 400; line++) out.println("DEBUG test " + test + " is at step " + line + " of its four hundred");
            scratch = new byte[300_000];
            if (FIXED) CAPTURED.reset();
        }
    }
}
