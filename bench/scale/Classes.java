// each: 5000 50000
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.IntUnaryOperator;

/** Defines so many classes in one loader, and calls each. */
public class Classes extends ClassLoader {
    public static class N000000 implements IntUnaryOperator {
        @Override
        public int applyAsInt(int number) {
            return number * 31 + 1;
        }
    }

    static String template() throws IOException {
        return new String(Classes.class.getResourceAsStream("Classes$N000000.class").readAllBytes(), StandardCharsets.ISO_8859_1);
    }

    static String name(int number) {
        return "Classes$N" + (100_000 + number);
    }

    static byte[] file(String template, int number) {
        return template.replace("Classes$N000000", name(number)).getBytes(StandardCharsets.ISO_8859_1);
    }

    static int call(Class<?> type, int number) throws ReflectiveOperationException {
        return ((IntUnaryOperator) type.getConstructor().newInstance()).applyAsInt(number);
    }

    public static void main(String[] args) throws Exception {
        Classes loader = new Classes();
        String template = template();
        int result = 0;
        for (int i = 0, count = Integer.parseInt(args[0]); i < count; i++) {
            byte[] file = file(template, i);
            result = call(loader.defineClass(name(i), file, 0, file.length), result);
        }
        System.out.println(result);
    }
}
