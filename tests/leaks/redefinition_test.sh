# A leak's line is that of the method's present body, though the old one had the same instructions.
body() { printf 'class Keeper {%s static void keep(java.util.List<byte[]> all) { all.add(new byte[1000]); } }\n' "$1" > Keeper.java; }
cat > Patcher.java <<'END'
import java.lang.instrument.*;
import java.nio.file.*;
import java.util.*;

public class Patcher {
    static final List<byte[]> KEPT = new ArrayList<>();
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20_000; i++) {
            if (i == 1_000)
                instrumentation.redefineClasses(new ClassDefinition(Keeper.class, Files.readAllBytes(Path.of("patch"))));
            Keeper.keep(KEPT);
        }
    }
}
END
body $'\n\n' && compile Keeper.java && mv Keeper.class patch
body '' && compile Keeper.java Patcher.java
printf 'Premain-Class: Patcher\nCan-Redefine-Classes: true\n' > manifest
"$JDK/bin/jar" cfm agent.jar manifest
expect_status 1 "$TENURE" leaks --fail-on-leak -javaagent:agent.jar Patcher
expect_match out 'allocated in Keeper.keep \(Keeper.java:3\)'
