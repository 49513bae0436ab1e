# The JDK's own tools print the same when they run on Tenure.
same_tool() {
  local module=$1
  shift
  "$JDK/bin/java" -m "$module" "$@" < input > expected 2>&1 || fail "$module fails on java: $(cat expected)"
  rm -rf output
  "$TENURE" -m "$module" "$@" < input 2>&1 | diff expected - || fail "$module differs"
  rm -rf output
}

mkdir -p .java/.userPrefs
export JAVA_TOOL_OPTIONS=-Djava.util.prefs.userRoot=.
compile "$ROOT/docs/examples/Shop.java"
echo 'System.out.println(Stream.of(1, 2, 3).map(n -> n * 7).toList())' > input
same_tool jdk.jartool/sun.tools.jar.Main --create --verbose --file shop.jar ./*.class
same_tool jdk.jdeps/com.sun.tools.javap.Main -v -p -cp shop.jar Shop java.lang.String
same_tool jdk.jdeps/com.sun.tools.jdeps.Main -v shop.jar
same_tool jdk.javadoc/jdk.javadoc.internal.tool.Main -private -Xdoclint:none -d output "$ROOT/docs/examples/Shop.java"
same_tool jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider --execution local -
"$TENURE" -m java.base/sun.security.tools.keytool.Main -genkeypair -keyalg EC -alias test -dname CN=test -keystore keys -storepass example
same_tool java.base/sun.security.tools.keytool.Main -list -v -keystore keys -storepass example
