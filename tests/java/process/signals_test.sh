# SIGQUIT prints the threads, even with a full heap; SIGTERM runs the hooks; a crash prints the Java stack; and a
# thread with no room is an error that the program survives.
compile "$ROOT/tests/java/process/Subject.java"
ulimit -c 0

await() {
  for _ in {1..600}; do
    grep -q "$1" out && return
    sleep 0.05
  done
  fail "never printed: $1"
}

: > out
env --block-signal=QUIT,TERM "$TENURE" Subject deadlock > out & # As a parent may leave them.
program=$!
trap 'kill -KILL $program 2> /dev/null || true' EXIT
await ready
kill -QUIT $program
await 'Found one Java-level deadlock'
kill -TERM $program
wait $program || status=$?
((status == 143)) || fail "status $status after SIGTERM"
expect_match out '^"main" #[13] prio=5 '
expect_match out 'java.lang.Thread.State: TIMED_WAITING \(sleeping\)'
expect_match out 'at Subject.deadlock\(Subject.java:[0-9]+\)'
expect_match out 'waiting to lock <0x[0-9a-f]+> \(a \[I\)'
grep -A1 'waiting to lock' out | grep -q -- '- locked <' || fail "no monitor is listed under its frame"
expect_match out 'which is held by "left\?\[2J"'
expect_match out '^hook ran$'

: > out
"$TENURE" -Xmx8m Subject stay-full > out &
program=$!
await ready
kill -QUIT $program
await 'at Subject.stayFull'
kill -KILL $program

# The sanitizers end the process their own way after a crash, and refuse a huge mapping by dying.
[[ $VARIANT == release || $VARIANT == debug ]] || exit 0

expect_status 139 "$TENURE" Subject crash
expect_match err '^Fatal error: Segmentation fault at address 0x10$'
expect_match err 'at Subject.crash\(Subject.java:[0-9]+\)'
expect_match err 'report it'

expect_status 135 "$TENURE" Subject truncated
expect_match err 'a mapped file was truncated'
expect_no_match err 'report it'

expect_status 0 "$TENURE" Subject huge-thread
expect_match out '^unable to create native thread'
expect_match out '^the next one runs$'
