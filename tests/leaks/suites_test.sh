# Where a suite or a build hides a leak: in the first test, which looks like start-up, and in the build tool's own JVM.
mkdir -p junit/framework org/gradle/launcher
cat > junit/framework/TestCase.java << 'END'
package junit.framework;
public class TestCase { public static void runTest(Runnable test) { test.run(); } }
END
cat > org/gradle/launcher/Tool.java << 'END'
package org.gradle.launcher;
public class Tool {
    static final java.util.List<byte[]> CACHE = new java.util.ArrayList<>();
    public static void main(String[] args) throws Exception {
        Runnable task = args.length > 0 ? (Runnable) Class.forName(args[0]).getConstructor().newInstance() : () -> {};
        for (int i = 0; i < 20_000; i++) { CACHE.add(new byte[1000]); task.run(); }
    }
}
END
cat > Suite.java << 'END'
public class Suite implements Runnable {
    static final java.util.List<byte[]> AUDIT = new java.util.ArrayList<>();
    static volatile Object scratch;
    public void run() { AUDIT.add(new byte[1000]); }
    public static void main(String[] args) {
        if (args.length > 0) junit.framework.TestCase.runTest(() -> { for (int i = 0; i < 2000; i++) new Suite().run(); });
        junit.framework.TestCase.runTest(() -> { for (int i = 0; i < 200_000; i++) scratch = new byte[1000]; });
    }
}
END
compile junit/framework/TestCase.java org/gradle/launcher/Tool.java Suite.java
gate() { expect_status "$1" "$TENURE" leaks --fail-on-leak "${@:2}"; }

gate 0 Suite
gate 2 Suite leaky
expect_match out 'was filled by a test, and has outlived it'

tool="'$JDK/bin/java' org.gradle.launcher.Tool" tests="'$JDK/bin/java' Suite"
gate 0 -- sh -c "$tool; $tests"
expect_match out 'Tool \(1 holder left out\)'
gate 1 -- sh -c "$tool Suite; $tests"
expect_match out 'static Suite\.AUDIT'
expect_match out "^Ignored: .*Tool.CACHE.*the build tool's own"
gate 1 -- sh -c "$tool"
