import java.io.*;

/** Each temporary file is deleted at once, but its name stays with deleteOnExit. */
public class DeletedOnExit {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static void upload(int id) {
        File file = new File("/nonexistent/uploads/part-" + id + "-of-a-multipart-request.tmp");
        if (!FIXED) file.deleteOnExit();
        scratch = new byte[4000];
    }

    public static void main(String[] args) {
        for (int id = 0; id < 20_000; id++) upload(id);
    }
}
