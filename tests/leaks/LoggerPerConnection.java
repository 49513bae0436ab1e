import java.util.*;

/** Each connection asks for a logger named after its peer, and the factory keeps every logger. */
public class LoggerPerConnection {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final class Logger {
        final Map<String, Logger> children = new HashMap<>();
        final Object[] appenders = new Object[100];

        Logger child(String name) { return children.computeIfAbsent(name, key -> new Logger()); }
    }

    static final Logger ROOT = new Logger();

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) scratch = new byte[4000];
        for (int port = 0; port < 12_000; port++) {
            ROOT.child("org").child("server").child("connection").child("peer-" + (FIXED ? 0 : port));
            scratch = new byte[2000];
        }
    }
}
