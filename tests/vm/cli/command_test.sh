# The subcommands' help, their refusals, and how they pass on a program's end.
expect_status 0 "$TENURE" --help
for command in stress leaks types report; do
  expect_match out "^  $command +[A-Z]"
done
expect_status 1 "$TENURE"
expect_match err '^Usage: tenure'

for command in stress leaks types report; do
  expect_status 0 "$TENURE" $command --help
  "$TENURE" help $command | diff - out
  expect_match out "^Usage: tenure $command"
  expect_match out "^  tenure $command .*app.jar"
  expect_status 2 "$TENURE" $command
  expect_match err 'needs a PROGRAM'
  expect_status 2 "$TENURE" $command --json
  expect_match err '--json needs a value'
  expect_status 2 "$TENURE" $command --json missing/result.json Main
  expect_match err 'cannot write missing/result.json: No such file'
done
expect_status 2 "$TENURE" stress --html page.html Main
expect_match err 'stress has no option --html'
expect_status 2 "$TENURE" stress --runs=0 Main
expect_match err '--runs needs a whole number'
expect_status 2 "$TENURE" report missing.jfr
expect_match err 'missing.jfr'
expect_status 2 "$TENURE" report missing.jfr --json result.json
expect_match err 'options go before'
expect_status 1 "$TENURE" leaks -XX:StartFlightRecording=filename=mine.jfr Main
expect_match err 'make their own'

# A program that never started gets no verdict, and a next step where the line suggests one.
no_start() {
  expect_status 1 "$TENURE" leaks "${@:2}"
  expect_no_match out leak
  expect_match err "^tenure: the program did not start$1"
}
echo 'class Broken {' > Broken.java
no_start '$' -jar missing.jar
no_start '$' Missing
no_start '$' -m missing/Main
no_start '$' Broken.java
no_start '; write -jar before app.jar' app.jar
no_start '; leave out the word java' java -jar app.jar
echo text > notes.txt
no_start '; notes.txt is not a flight recording' notes.txt
no_start '; name the class' Main.class
no_start '.*jcmd 1234 JFR.start' 1234
no_start '; --json goes before' -Xmx64m --json result.json Main
no_start '; --help lists' --jsn result.json Main

# No output takes the place of an input or of another output.
expect_status 2 "$TENURE" leaks --html Broken.java argument
expect_match err 'would overwrite Broken.java'
expect_match Broken.java '^class'
expect_status 2 "$TENURE" leaks --html result --json result Main
expect_match err 'need a file each'
expect_status 2 "$TENURE" leaks --html . Main
expect_match err 'is a folder'

cat > Ends.java << 'END'
public class Ends {
    public static void main(String[] args) throws Exception {
        System.out.println("started " + String.join(" ", args));
        if (args[0].equals("wait")) Thread.sleep(60_000);
        if (args[0].equals("die")) new ProcessBuilder("kill", "-9", "" + ProcessHandle.current().pid()).start().waitFor();
        System.exit(7);
    }
}
END
compile Ends.java
export TMPDIR="$PWD/a, \"b\" %p"
mkdir "$TMPDIR"

# Options after the program's name are the program's. The report follows its output, and its status is kept.
expect_status 7 "$TENURE" report --recording kept.jfr Ends --json
[[ $(head -n 1 out) == 'started --json' && $(wc -l < out) -gt 1 ]]
"$TENURE" report --json - kept.jfr | jq -e 'has("leaks") and has("sites") and has("class_unloading")'

# A recording is known by its contents too, and is not overwritten by its own report.
cp kept.jfr kept.old
expect_status 0 "$TENURE" leaks kept.old
expect_status 2 "$TENURE" leaks --json ./kept.old kept.old
cmp kept.jfr kept.old

# A check for leaks does not pass on a recording that cannot tell.
expect_status 7 "$TENURE" -XX:StartFlightRecording=filename=plain.jfr Ends now
expect_status 0 "$TENURE" leaks plain.jfr
expect_status 2 "$TENURE" leaks --fail-on-leak plain.jfr

expect_status 137 "$TENURE" leaks Ends die
expect_match err 'the program died \(Killed\)'
expect_match out 'ended before a search'

# Data on the standard output is not mixed with the program's, and a closed pipe loses no file.
expect_status 7 "$TENURE" leaks --json - Ends now
jq -e .leak_search.conclusive out
expect_match err '^started now'
exec {closed}> >(:)
wait $!
"$TENURE" types --filter java --json piped.json Ends now >&$closed || true
jq -e '.sites != []' piped.json

# A filter brings in the JDK's own sites, which are not counted otherwise.
expect_status 7 "$TENURE" types --filter java.io.PrintStream --json types.json Ends now
jq -e '.sites | length > 0 and all(.method | startswith("java.io.PrintStream."))' types.json

# A request to stop reaches the program, and the report still comes.
"$TENURE" leaks --json stopped.json Ends wait > waiting &
until grep -q started waiting; do sleep 0.05; done
kill -TERM $!
expect_status 143 wait $!
jq -e '.leaks == []' stopped.json

rmdir "$TMPDIR" # Nothing was left in it.
