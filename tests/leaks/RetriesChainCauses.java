import java.io.*;

/** Each retry wraps the last failure as its cause. */
public class RetriesChainCauses {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static Exception lastFailure;

    static void retry(int attempt) {
        lastFailure = new IOException("attempt " + attempt + " failed: " + "no route ".repeat(40), FIXED ? null : lastFailure);
        scratch = new byte[5000];
    }

    public static void main(String[] args) {
        for (int attempt = 0; attempt < 8_000; attempt++) retry(attempt);
    }
}
