# JNI libraries, and the far corners of the JDK's own library.
. "$ROOT/tests/apps/same_as_java.sh"
libraries=/usr/lib/$($CC -print-multiarch) # Only Debian's own JDKs look there by themselves.
export LD_LIBRARY_PATH=$libraries/jni:$libraries
mapfile -t programs < <(grep -L '^// helper:' "$ROOT"/tests/apps/*.java)
same_as_java "${programs[@]}"
