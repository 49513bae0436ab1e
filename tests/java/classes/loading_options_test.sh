# The boot loader's other sources, the verification switches, and the logs of loading and unloading.
mkdir -p boot/extra patch/java/util
cat > Appended.java <<'JAVA'
package extra;
public class Appended { static Runnable hidden = () -> { }; }
JAVA
cat > Main.java <<'JAVA'
public class Main {
    public static void main(String[] args) throws Exception {
        Class<?> c = Class.forName(args[0]);
        System.out.println(c.getName() + " " + c.getClassLoader() + " " + c.getModule().getName() + " " + c.getPackage());
        System.out.println("version " + c.getPackage().getImplementationVersion());
    }
}
JAVA
cat > Deep.java <<'JAVA'
import java.nio.file.*;
public class Deep {
    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 1500; i++)
            Files.write(Path.of("boot/C" + i + ".class"), new ClassFile("C" + i).extend(i == 0 ? ClassFile.OBJECT : "C" + (i - 1)).toBytes());
        Class.forName("C1499");
    }
}
JAVA
echo 'package java.util; public class Patched { }' > patch/java/util/Patched.java
compile Main.java Deep.java Appended.java "$ROOT"/tests/java/classes/{ClassFile,LoaderUnloading,VerifierRules}.java
"$JDK/bin/javac" -J-XX:TieredStopAtLevel=1 --patch-module java.base=patch patch/java/util/Patched.java
mv extra/Appended.class boot/extra/
echo 'Implementation-Version: 7' > manifest
"$JDK/bin/jar" cfm boot.jar manifest -C boot extra

for place in boot boot.jar; do
  expect_status 0 "$TENURE" "-Xbootclasspath/a:absent:$place" -verbose:class Main extra.Appended
  expect_match out '^extra.Appended null null package extra$'
  expect_match out "\[class,load\] extra.Appended source: $place$"
done
expect_match out '^version 7$'
expect_match out '\[class,load\] java.lang.Object source: jrt:/java.base$'
expect_match out '\[class,load\] Main source: file:'

expect_status 1 "$TENURE" -Xss256k -Xbootclasspath/a:boot Deep
expect_match err 'java.lang.StackOverflowError'

expect_status 0 "$TENURE" --patch-module java.base=patch Main java.util.Patched
expect_match out '^java.util.Patched null java.base package java.util$'

# The JDK's own classes pass the checks that they are normally spared.
expect_status 0 "$TENURE" -Xverify:all VerifierRules
diff out "$ROOT/tests/java/classes/VerifierRules.out"
expect_status 0 "$TENURE" -Xverify:none VerifierRules
expect_match out '^value from a void method: accepted$'

expect_status 0 "$TENURE" -Xlog:class+unload LoaderUnloading
expect_match out '\[class,unload\] unloading class Token '
expect_match out 'GC\([0-9]+\) Unloaded 1 of 1 candidate loaders, 1 classes \(0 hidden\) in .*: setup .*, scan .*, post .*, lock wait '
expect_match out 'GC\([0-9]+\) Total unloaded: 2[0-9]{3} loaders, 2[0-9]{3} classes'

expect_status 0 "$TENURE" '-Xlog:class+load:file="a:b.log":time' Main java.util.List
expect_match a:b.log ' java.util.List '
