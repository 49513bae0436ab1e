# The moments at which a leak is reported, and the files that other tools read.
compile "$ROOT"/tests/leaks/{TwoLeaks,StartupTable,UntilFull,LoggingPlugins,ThreadLocalPool,programs/Job,programs/Server}.java

# --fail-on-leak
expect_status 0 "$TENURE" leaks --fail-on-leak StartupTable
expect_match out '^No leak found'
expect_match out 'static StartupTable.ROUTES: built early'
"$TENURE" leaks --fail-on-leak TwoLeaks > out && fail 'a leak did not fail the run'
expect_match out '^Leak 2: '

# One loader is no leak, but its chain says why it stays. What was gone by the end is at least mentioned.
expect_status 0 "$TENURE" leaks --fail-on-leak LoggingPlugins 1
expect_match out 'each element +LoggingPlugins\$Plugin'
expect_status 0 "$TENURE" leaks ThreadLocalPool
expect_match out 'running threads like "Thread-.".*Thread'
expect_status 0 "$TENURE" leaks Job
expect_match out '^Earlier, .* MB were alive'

# The JDK's tool reads the chains.
"$TENURE" -XX:StartFlightRecording:filename=two.jfr,path-to-gc-roots=true TwoLeaks > out
"$JDK/bin/jfr" print two.jfr > out
expect_match out 'THUMBNAILS : java.lang.Class Class Name: TwoLeaks'
expect_match out 'TwoLeaks.thumbnail\(int\) line: 12'

# An uncaught OutOfMemoryError explains itself, and dumps the heap for its owner only, never over another file.
expect_status 1 "$TENURE" -Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=full.hprof UntilFull
expect_match err 'UntilFull\$Batch.rows +ArrayList +<- suspect, piles up here'
expect_match out '^Heap dump file created'
[[ $(stat -c %a full.hprof) == 600 && $(head -c 18 full.hprof) == 'JAVA PROFILE 1.0.2' ]] || fail 'a bad heap dump'
echo precious > full.hprof
expect_status 1 "$TENURE" -Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=full.hprof UntilFull
expect_match out 'Unable to create full.hprof: File exists'
expect_match full.hprof '^precious$'

# A running server, through jcmd and then by Ctrl-C. Job control keeps SIGINT from being ignored.
set -m
"$TENURE" leaks Server > server.out &
command=$!
trap 'kill -KILL -- "-$command" 2> /dev/null || true' EXIT
until grep -q ^ready server.out; do
  kill -0 "$command"
  sleep 0.05
done
"$JDK/bin/jcmd" "$(awk '{ print $2 }' server.out)" JFR.dump "filename=$PWD/now.jfr" > out
expect_status 0 "$TENURE" leaks now.jfr
expect_match out 'Server\$Sessions.open +ArrayList +<- suspect, piles up here'
kill -INT -- "-$command"
wait "$command" || true
expect_match server.out '^1 leak in .* at exit'
expect_match server.out 'Server\$Sessions.open'
