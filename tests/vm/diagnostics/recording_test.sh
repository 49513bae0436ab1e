# A recording is complete however the program ends, and its options do what they say.
. "$ROOT/tests/vm/diagnostics/scenes.sh"
ulimit -c 0
has_collected='.recording.complete and .gc.old_collections > 0'

expect_status 1 "$TENURE" -Xmx16m -XX:StartFlightRecording=filename=out-of-memory.jfr Scenes out-of-memory
expect_status 3 "$TENURE" -XX:StartFlightRecording='filename="exit,1.jfr"' Scenes exit
"$TENURE" -XX:StartFlightRecording=filename=crash.jfr Scenes crash 2> err && fail 'the program did not crash'
expect_match err 'Fatal error: Segmentation fault'

start_waiting -XX:StartFlightRecording=filename=terminated.jfr
kill -TERM "$pid"
expect_status 143 wait "$pid"

start_waiting -XX:StartFlightRecording=filename=killed.jfr
await reports killed.jfr "$has_collected"
kill -KILL "$pid"
expect_status 137 wait "$pid"

for file in *.jfr; do
  reports "$file" "$has_collected" || fail "$file is incomplete"
done
cat ./*.jfr > joined
mv joined joined.jfr
jfr summary joined.jfr > summary
expect_match summary 'Chunks: 5'

# Without dumponexit the file is written only when the duration ends.
expect_status 3 "$TENURE" -XX:StartFlightRecording=filename=unwanted.jfr,dumponexit=false Scenes exit
[[ ! -e unwanted.jfr ]]
start_waiting -XX:StartFlightRecording=filename=timed-%p.jfr,duration=200ms,dumponexit=false
await reports "timed-$pid.jfr" '.recording.complete and .recording.duration_nanos >= 2e8'
kill -KILL "$pid"
expect_status 3 "$TENURE" -XX:StartFlightRecording=dumponexit=true,maxage=1d Scenes exit
expect_match err "Ignoring .* 'maxage=1d'"
reports tenure-pid-*.jfr "$has_collected"

"$TENURE" -Xmn256k -XX:StartFlightRecording=filename=small.jfr,maxsize=200k Scenes churn 400000
(($(stat -c %s small.jfr) <= 200 * 1024))
reports small.jfr '.recording.chunks > 1 and .collections[0].gc_id > 0 and (.recording.vm | test("Tenure"))'

(ulimit -f 100 && expect_status 0 "$TENURE" -Xmn256k -XX:StartFlightRecording=filename=full.jfr Scenes churn 400000)
expect_match err 'recording has stopped.*File too large'
reports full.jfr .recording.complete

# refused ARGUMENTS PATTERN: the program does not start.
refused() {
  expect_status 1 "$TENURE" -XX:StartFlightRecording="$1" Scenes exit
  expect_match err "$2"
}
refused filename=missing/a.jfr 'missing/a.jfr: No such file'
refused filename=missing/a.jfr,dumponexit=false 'missing/a.jfr: No such file'
refused duration=5 "'duration=5': expected a time"
refused flename=a.jfr "'flename=a.jfr': expected filename"
expect_status 1 "$TENURE" -XX:StartFlightRecording -XX:StartFlightRecording=filename=second.jfr Scenes exit
expect_match err 'more than once'
