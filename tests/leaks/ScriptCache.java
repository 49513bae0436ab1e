import java.util.*;

/** No leak: each script gets a loader of its own, and only the last twenty are kept. */
public class ScriptCache {
    public static final class Script {
        static final byte[] CONSTANTS = new byte[100_000];
    }

    static final class ScriptLoader extends ClassLoader {
        Class<?> compile(byte[] code) { return defineClass(null, code, 0, code.length); }
    }

    static final Deque<Object> CACHE = new ArrayDeque<>();

    public static void main(String[] args) throws Exception {
        byte[] code = ScriptCache.class.getResourceAsStream("ScriptCache$Script.class").readAllBytes();
        for (int i = 0; i < 500; i++) {
            CACHE.add(new ScriptLoader().compile(code).getConstructor().newInstance());
            if (CACHE.size() > 20) CACHE.remove();
        }
    }
}
