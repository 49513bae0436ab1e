import java.io.*;
import java.nio.charset.StandardCharsets;

/** Each query defines a class for its result in the one loader that the mapper has. */
public class ProxyPerQuery {
    static final boolean FIXED = Boolean.getBoolean("fixed");
    static volatile Object scratch;

    static final class Row0000 {}

    static final class Mapper extends ClassLoader {
        Class<?> rowClass(String template, int query) {
            byte[] code = template.replace("Row0000", String.format("Row%04d", query)).getBytes(StandardCharsets.ISO_8859_1);
            return defineClass(null, code, 0, code.length);
        }
    }

    static Mapper mapper = new Mapper();

    public static void main(String[] args) throws IOException {
        byte[] code = ProxyPerQuery.class.getResourceAsStream("ProxyPerQuery$Row0000.class").readAllBytes();
        String template = new String(code, StandardCharsets.ISO_8859_1);
        for (int query = 0; query < 2_000; query++) {
            if (FIXED) mapper = new Mapper();
            scratch = mapper.rowClass(template, query);
            scratch = new byte[10_000];
        }
    }
}
