# The command runs what `java` runs, with its output, messages and exit statuses.
mkdir -p 'my libs' source/app
cat > source/app/Echo.java << 'END'
package app;
public class Echo {
    public static void main(String[] args) {
        System.out.println(java.util.Arrays.toString(args) + " " + System.getProperty("word") + " " + Echo.class.desiredAssertionStatus());
        if (args.length > 0 && args[0].equals("throw")) throw new IllegalStateException("as asked");
        if (args.length > 0 && args[0].equals("exit")) System.exit(42);
    }
}
class NoMain {}
END
echo 'module app {}' > source/module-info.java
compile source/app/Echo.java source/module-info.java
"$JDK/bin/jar" --create --file 'my libs/echo.jar' --main-class app.Echo app module-info.class
echo 'not a jar' > broken.jar
printf '%s\n' '-Dword="from a file"' '-cp .' > arguments

like_java() {
  local status=0
  "$JDK/bin/java" "$@" > expected.out 2> expected.err || status=$?
  expect_status $status "$TENURE" "$@"
  diff expected.out out
  diff expected.err err
}

like_java app.Echo 'two words' '' café --help stress
like_java -ea -Dword=set -Xms8m -Xmx32m -Xmn4m -Xss512k -jar 'my libs/echo.jar' @arguments
like_java -cp 'my libs/*' app.Echo
like_java -p 'my libs' -m app
like_java @arguments app.Echo
JDK_JAVA_OPTIONS=-Dword=launcher like_java app.Echo
JAVA_TOOL_OPTIONS=-Dword=tool like_java app.Echo
CLASSPATH='my libs/echo.jar' like_java app.Echo exit
like_java app.Echo throw
like_java source/app/Echo.java from source
like_java Missing
like_java app.NoMain
like_java -jar missing.jar
like_java -jar broken.jar
like_java -cp
like_java -Xmxlots app.Echo

# Accents work with no locale, where they fail on `java`.
mkdir año
cp -r app año
(cd año && env -i "$TENURE" app.Echo) | grep -q '^\[\] null'
LC_ALL=xx_XX.UTF-8 expect_status 0 "$TENURE" -cp año app.Echo café
expect_match out '^\[café\]'

expect_status 1 "$TENURE" -Xunheard-of app.Echo
expect_match err '^Unrecognized option: -Xunheard-of'
expect_match err 'Could not create the Java Virtual Machine'

expect_status 0 "$TENURE" -version
expect_match err "version \"$RELEASE"
expect_match err Tenure

if [[ $VARIANT == release ]]; then # The JDK's own command cannot load a library built with sanitizers.
  expect_status 0 "$JDK/bin/java" -XXaltjvm="$BUILD/lib/tenure" -showversion app.Echo
  expect_match err Tenure
  expect_match out '^\[\] null false$'
fi

# The JDK is found through JAVA_HOME or the PATH, and one of an unknown release is passed over.
mkdir -p other/bin
echo 'JAVA_VERSION="11.0.1"' > other/release
touch other/bin/java
JAVA_HOME=$PWD/other PATH=$PWD/other/bin:$JDK/bin "$TENURE" app.Echo > out
expect_match out '^\[\] null false$'
env -i JAVA_HOME="$JDK" "$TENURE" -XshowSettings:properties -version 2> err
expect_match err "java.home = $(realpath "$JDK")\$"

# A class that is too new names the JDK that runs it.
newer() {
  mkdir -p newer/app
  cp app/Echo.class newer/app
  printf "\\x$(printf %x $((44 + $1)))" | dd of=newer/app/Echo.class bs=1 seek=7 conv=notrunc status=none
  expect_status 1 "$TENURE" -cp newer app.Echo
}
newer 99
expect_match err "versions up to $((44 + RELEASE))\\.0\\. It needs JDK 99, which Tenure does not run on"
if ((RELEASE < 25)); then
  mkdir -p newest/bin
  echo 'JAVA_VERSION="25"' > newest/release
  install /dev/null newest/bin/java
  PATH=$PWD/newest/bin:$PATH newer 22
  expect_match err "JDK 25 is installed: to run on it, set JAVA_HOME=$(realpath newest)\$"
fi

# A JDK that has lost its `release` file is known by its headers.
cp -rs "$(realpath "$JDK")" bare
rm bare/release
cp --remove-destination "$JDK/lib/libjli.so" bare/lib
JAVA_HOME=bare "$TENURE" -XshowSettings:properties -version 2> err
expect_match err 'java.home = .*/bare$'

# The JDK's launcher decides which JDK is used, and is told if it is the wrong one.
if [[ $VARIANT == release ]]; then
  cp --remove-destination "$JDK/bin/java" bare/bin
  cp other/release bare
  expect_status 1 bare/bin/java -XXaltjvm="$BUILD/lib/tenure" app.Echo
  expect_match err 'needs JDK 17, 21 or 25 but found JDK 11 .*apt install'
fi
