// checkcast and instanceof resolve their class only for an object that is not null (JVMS 6.5).
import java.io.InputStream;
import java.util.function.Function;

public class NullTypeTests {
    static class Missing {}

    public static class User implements Function<Object, String> {
        public String apply(Object object) {
            try {
                Object cast = (Missing) object;
                return cast + " " + (object instanceof Missing);
            } catch (NoClassDefFoundError e) {
                return e.getMessage();
            }
        }
    }

    static class Loader extends ClassLoader {
        Loader() { super(null); }
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        try (InputStream in = User.class.getResourceAsStream("NullTypeTests$User.class")) {
            var user = (Function<Object, String>) new Loader().define(in.readAllBytes()).getConstructor().newInstance();
            System.out.println(user.apply(null)); // prints: null false
            System.out.println(user.apply(""));   // prints: NullTypeTests$Missing
            System.out.println(user.apply(null)); // prints: null false
        }
    }
}
