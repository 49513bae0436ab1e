import java.util.*;
import java.util.zip.*;

/** A cache of open archives keeps an Inflater for each, with its memory outside the heap. */
public class InflatersInCache {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final class Archive {
        final Inflater inflater = new Inflater();
    }

    static final Map<String, Archive> OPEN = new HashMap<>();

    public static void main(String[] args) {
        for (int i = 0; i < 3_000; i++) {
            OPEN.computeIfAbsent("archive-" + (FIXED ? i % 5 : i), name -> new Archive());
            scratch = new byte[10_000];
        }
    }
}
