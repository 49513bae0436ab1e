# In an image that jlink made, its options apply, and the program's own modules are checked as any other code is.
mkdir -p old/p new/p
echo 'module jdk.lookalike { }' > old/module-info.java
cat > old/p/Main.java <<'JAVA'
package p;
class Base { }
class Sub extends Base { }
class Shape { int sides = 7; }
class Circle extends Shape { }
class User { static int use() { Shape shape = new Circle(); return shape.sides; } }
public class Main {
    public static void main(String[] args) {
        System.out.println(System.getProperty("linked") + ", " + (Runtime.getRuntime().maxMemory() >> 20));
        try { new Sub(); } catch (LinkageError e) { System.out.println(e.getClass().getName()); }
        try { User.use(); } catch (LinkageError e) { System.out.println(e.getClass().getName()); }
    }
}
JAVA
echo 'package p; final class Base { } class Circle { }' > new/p/Changed.java
tool() { "$JDK/bin/$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "${@:2}"; }
tool javac -d module old/module-info.java old/p/Main.java
tool javac -d module new/p/Changed.java
tool jlink -p module --add-modules jdk.lookalike --add-options="-Xmx64m -Dlinked='yes indeed'" --output image

JAVA_HOME=$PWD/image expect_status 0 "$TENURE" -m jdk.lookalike/p.Main
diff - out <<'END'
yes indeed, 64
java.lang.IncompatibleClassChangeError
java.lang.VerifyError
END
JAVA_TOOL_OPTIONS=-Xmx32m JAVA_HOME=$PWD/image expect_status 0 "$TENURE" -Dlinked=no -m jdk.lookalike/p.Main
expect_match out '^no, 32$'
