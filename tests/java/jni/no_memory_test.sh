# A JNI function that finds no room for its copy throws OutOfMemoryError, and leaves no pin.
compile "$ROOT/tests/java/jni/NoNativeMemory.java"
$CC -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" -o libno_memory.so "$ROOT/tests/java/jni/no_memory.c"
expect_status 0 "$TENURE" -Xmx256m --enable-native-access=ALL-UNNAMED -Djava.library.path=. NoNativeMemory
expect_match out '^0123$'
expect_no_match err .
