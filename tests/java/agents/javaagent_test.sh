# -javaagent: premain, its options, the manifest's paths, the JVMTI functions that are missing, and agents that fail.
cat > Spy.java << 'END'
public class Spy {
    public static void premain(String options, java.lang.instrument.Instrumentation agent) throws Exception {
        if (options.equals("fail")) throw new IllegalStateException("no good");
        System.out.println(options + " " + Class.forName("Early").getClassLoader());
        if (options.equals("second")) agent.appendToBootstrapClassLoaderSearch(new java.util.jar.JarFile("late.jar"));
    }
}
class Early {}
class Late {}
class Main {
    static native int ask();
    public static void main(String[] args) throws Exception {
        System.load(new java.io.File("libask.so").getAbsolutePath());
        System.out.println("main " + Class.forName("Late").getClassLoader() + " " + ask());
    }
}
END
cat > ask.c << 'END'
#include <jvmti.h>
JNIEXPORT jint JNICALL Java_Main_ask(JNIEnv *env) {
  JavaVM *vm;
  jvmtiEnv *tool;
  (*env)->GetJavaVM(env, &vm);
  return (*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION_1_2) ? -1 : (*tool)->ForceGarbageCollection(tool);
}
END
compile Spy.java
$CC -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" -o libask.so ask.c
printf 'Premain-Class: Spy\nBoot-Class-Path: early.jar\n' > manifest
jar() { "$JDK/bin/jar" -J-XX:TieredStopAtLevel=1 "$@"; }
jar cfm spy.jar manifest Spy.class
jar cf early.jar Early.class
jar cf late.jar Late.class
rm Spy.class Early.class Late.class

expect_status 0 "$TENURE" -javaagent:spy.jar=first -javaagent:spy.jar=second Main
printf 'first null\nsecond null\nmain null 98\n' | diff - out # 98 is JVMTI_ERROR_NOT_AVAILABLE.

expect_status 1 "$TENURE" -javaagent:missing.jar Main
expect_match err 'Error opening zip file or JAR manifest missing : missing.jar'
! "$TENURE" -javaagent:spy.jar=fail Main > out 2> err || fail "the program ran after its agent had failed"
expect_match err 'IllegalStateException: no good'
expect_no_match out '^main'
