# `-- COMMAND` puts every JVM of a script on Tenure, judges each by itself, and leaves their streams alone.
cat > Tidy.java << 'END'
public class Tidy {
    public static void main(String[] args) throws Exception {
        System.out.println(java.util.List.of(System.getProperty("java.vm.name").substring(0, 6)).get(0));
        if (args.length > 0) Thread.sleep(60_000);
    }
}
END
compile Tidy.java "$ROOT/tests/leaks/Listeners.java"
"$JDK/bin/jar" -J-XX:TieredStopAtLevel=1 cfe leaky.jar Listeners Listeners*.class
mkdir 'else "where'
cat > build << END
#!/bin/sh
cd 'else "where'
"$JDK/bin/java" -version 2> /dev/null
"$JDK/bin/java" -server -cp .. Tidy > ../child.out 2>&1
[ -z "\${1:-}" ] || "$JDK/bin/java" -jar ../leaky.jar > /dev/null
END
chmod +x build

TMPDIR='else "where' expect_status 0 "$TENURE" leaks --fail-on-leak -- ./build
[[ $(< child.out) == Tenure && -z $(ls 'else "where') ]]
expect_match out '^No leaks found in 1 JVM'

# -server does not bring HotSpot back: not in a tool, nor where Tenure's folder has a name that LD_PRELOAD would split.
mkdir 'in: here' && cp -r "$BUILD"/{bin,lib} 'in: here'
expect_status 0 'in: here/bin/tenure' leaks -- sh -c '"$0" -J-server tf leaky.jar; true' "$JDK/bin/jar"
expect_match out '^No leaks found in 1 JVM'

expect_status 1 "$TENURE" leaks --fail-on-leak --json all.json --html all.html --recording kept.jfr -- sh build leaky
expect_match out '^== Listeners ==$'
expect_no_match out '^== Tidy'
jq -e '.verdict == "leak" and ([.jvms[] | [.title, .verdict]] == [["Tidy", "clean"], ["Listeners", "leak"]])' all.json
expect_match all.html '<details open><summary>Listeners: leak'
[[ $(find . -name 'kept-*.jfr' | wc -l) == 3 ]]

# An answer to --why is shown even for a JVM that is clean, and the JSON does not wait for a reader of the text.
expect_status 0 "$TENURE" leaks --why java.lang.Thread -- ./build
expect_match out '^[0-9]+ instances? of java.lang.Thread'
"$TENURE" report --json unread.json -- sh -c './build; ./build; ./build; ./build; ./build; ./build' | true || true
jq -e '.jvms | length == 6' unread.json

expect_status 0 "$TENURE" types -- ./build
expect_match out '^== Tidy ==$'
expect_status 0 "$TENURE" stress --runs 1 -- ./build
expect_status 7 "$TENURE" report -- sh -c './build; exit 7'
expect_match out '^== Tidy ==$'

expect_status 2 "$TENURE" leaks -- true
expect_match err 'no JVM ran on Tenure'
expect_status 2 "$TENURE" leaks -- sh -c "'$JDK/bin/java' Tidy stay > /dev/null & echo \$! > daemon; ./build"
kill "$(< daemon)"
expect_match err "still running, as process $(< daemon)"

# What `--` meant before it took commands.
expect_status 0 "$TENURE" leaks -- Tidy
expect_match out '^Tenure$'
expect_status 1 "$TENURE" leaks --fail-on-leak -- -jar leaky.jar
