# libjvm.so has every function that the JDK's libraries import from it.
symbols() { nm -D --format=just-symbols "$@" | sed -n 's/@.*//; /^\(JVM\|jio\)_/p' | sort -u; }
symbols --undefined-only "$JDK"/lib/*.so > imported
expect_match imported '^JVM_StartThread$'
symbols --defined-only "$BUILD/lib/tenure/libjvm.so" "$JDK"/lib/*.so | comm -23 imported - > missing
expect_no_match missing .

# Those that are there in name only share an address, and no library but libjava may have them.
nm -D --defined-only "$BUILD/lib/tenure/libjvm.so" | sed 's/@.*//' > defined
awk -v address="$(awk '$3 == "JVM_NewArray" { print $1 }' defined)" '$1 == address { print $3 }' defined | sort > unserved
expect_match unserved '^JVM_CurrentThread$'
for library in "$JDK"/lib/*.so; do [[ $library == */libjava.so ]] || symbols --undefined-only "$library"; done | sort -u |
  comm -12 unserved - > needed
expect_no_match needed .

# A library that imports functions which are newer than the VM loads, and only their calls fail.
cat > newer.c << 'END'
#include <jni.h>
jint JVM_Newer(void), JVM_Newest(void);
JNIEXPORT jint Java_Update_old(void) { return 7; }
JNIEXPORT jint Java_Update_newer(void) { return JVM_Newer() + JVM_Newest(); }
END
cat > Update.java << 'END'
class Update {
    static native int old();
    static native int newer();

    public static void main(String[] args) {
        System.load(args[0]);
        System.out.println(old());
        newer();
    }
}
END
compile Update.java
# It is linked, as the JDK's own are, with a libjvm.so that has them.
echo 'void JVM_Newer(void) {} void JVM_Newest(void) {}' > later.c
$CC -shared -fPIC -Wl,-soname,libjvm.so,--version-script,"$ROOT/vm/libjvm.map" -o later.so later.c
$CC -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" -Wl,-z,now -o newer.so newer.c later.so
expect_status 1 "$TENURE" Update "$PWD/newer.so"
expect_match out '^7$'
expect_match err 'UnsupportedOperationException: Tenure does not support Update.newer'
