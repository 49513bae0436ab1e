# The boot loader's other sources, the verification switches, and the logs of loading and unloading.
mkdir -p boot/extra patch/java/util
cat > Appended.java <<'JAVA'
package extra;
public class Appended { }
JAVA
cat > Main.java <<'JAVA'
public class Main {
    public static void main(String[] args) throws Exception {
        Class<?> c = Class.forName(args[0]);
        System.out.println(c.getName() + " " + c.getClassLoader() + " " + c.getModule().getName() + " " + c.getPackage());
    }
}
JAVA
echo 'package java.util; public class Patched { }' > patch/java/util/Patched.java
compile Main.java Appended.java "$ROOT"/tests/java/classes/{ClassFile,LoaderUnloading,VerifierRules}.java
"$JDK/bin/javac" -J-XX:TieredStopAtLevel=1 --patch-module java.base=patch patch/java/util/Patched.java
mv extra/Appended.class boot/extra/
"$JDK/bin/jar" cf boot.jar -C boot extra

for place in boot boot.jar; do
  expect_status 0 "$TENURE" "-Xbootclasspath/a:absent:$place" -verbose:class Main extra.Appended
  expect_match out '^extra.Appended null null package extra$'
  expect_match out "\[class,load\] extra.Appended source: $place$"
done
expect_match out '\[class,load\] java.lang.Object source: jrt:/java.base$'
expect_match out '\[class,load\] Main source: file:'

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
