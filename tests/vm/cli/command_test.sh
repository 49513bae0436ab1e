# The subcommands' help, their refusals, and how they pass on a program's end.
expect_status 0 "$TENURE" --help
for command in stress leaks types report; do
  expect_match out "^  $command +[A-Z]"
done
expect_status 1 "$TENURE"
expect_match err '^Usage: tenure'

for command in stress leaks types report; do
  expect_status 0 "$TENURE" $command --help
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
expect_match err '--runs needs a number'
expect_status 2 "$TENURE" report missing.jfr
expect_match err 'missing.jfr'
expect_status 2 "$TENURE" report missing.jfr --json result.json
expect_match err 'options go before'
expect_status 2 "$TENURE" leaks -XX:StartFlightRecording=filename=mine.jfr Main
expect_match err 'makes its own recording'
expect_status 1 "$TENURE" leaks -jar missing.jar
expect_match err 'Unable to access jarfile'
expect_match err 'did not start'

cat > Ends.java << 'END'
public class Ends {
    public static void main(String[] args) throws Exception {
        System.out.println("started " + String.join(" ", args));
        if (args[0].equals("wait")) Thread.sleep(60_000);
        System.exit(7);
    }
}
END
compile Ends.java
mkdir 'a, b'
export TMPDIR="$PWD/a, b"

# Options after the program's name are the program's. The report follows its output, and its status is kept.
expect_status 7 "$TENURE" report --recording kept.jfr Ends --json
[[ $(head -n 1 out) == 'started --json' && $(wc -l < out) -gt 1 ]]
"$TENURE" report --json - kept.jfr | jq -e 'has("leaks") and has("sites") and has("class_unloading")'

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
