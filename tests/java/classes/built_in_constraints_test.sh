# Loader constraints hold between the application loader and the boot loader too.
cat > Api.java <<'JAVA'
public class Api {
    public static Token field;
    public static Token make() { return new Token(); }
    public Token get() { return null; }
}
JAVA
echo 'public class Token { }' > Token.java
cat > Main.java <<'JAVA'
import java.lang.invoke.MethodHandles;
import java.nio.file.*;
public class Main {
    static class Overrider extends Api { public Token get() { return null; } }

    static void attempt(String label, Runnable use) {
        try {
            use.run();
        } catch (LinkageError e) {
            System.out.println(label + " " + e.getMessage().startsWith("loader constraint violation"));
        }
    }

    public static void main(String[] args) throws Exception {
        MethodHandles.lookup().defineClass(Files.readAllBytes(Path.of("boot/Token.class")));
        Class.forName("Token", false, null);
        attempt("call", () -> Api.make());
        attempt("field", () -> Api.field = null);
        attempt("override", () -> new Overrider());
    }
}
JAVA
compile Api.java Token.java Main.java
mkdir boot
mv Api.class Token.class boot/
expect_status 0 "$TENURE" -Xbootclasspath/a:boot Main
diff - out <<'END'
call true
field true
override true
END
