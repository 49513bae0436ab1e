# JNI libraries, and the far corners of the JDK's own library.
. "$ROOT/tests/apps/same_as_java.sh"
same_as_java "$ROOT"/tests/apps/*.java
