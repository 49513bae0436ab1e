# Thread dumps, heap dumps and recordings show virtual threads, parked, blocked and running.
((RELEASE >= 21)) || exit 0
compile "$ROOT/tests/vm/diagnostics/VirtualScene.java"
tool() { "$JDK/bin/$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "${@:2}"; }

# start OPTION...: job control keeps the shell from having the program ignore SIGQUIT.
start() {
  set -m
  coproc SCENE { exec "$TENURE" -Djdk.virtualThreadScheduler.parallelism=3 "$@" VirtualScene; }
  set +m
  pid=$SCENE_PID input=${SCENE[1]}
  exec {output}<&"${SCENE[0]}"
  trap 'kill -KILL $pid 2> /dev/null || true' EXIT
  sed '/^ready/q' <&"$output" > started
}
finish() {
  exec {input}>&-
  wait "$pid"
}

start -XX:StartFlightRecording=filename=run.jfr,settings=profile -Djdk.tracePinnedThreads=short
echo earlier | tee threads.json > kept
printf '%s\n' 'Thread.dump_to_file threads.txt' 'Thread.dump_to_file -format=json -overwrite threads.json' \
  'Thread.dump_to_file kept' Thread.print > commands
((RELEASE < 25)) || echo Thread.vthread_scheduler >> commands
echo 'Thread.dump_to_file -format=xml never' >> commands
tool jcmd "$pid" -f commands > out 2>&1 && fail 'an unknown format was accepted'
finish
expect_match out '^Usage: Thread.dump_to_file'
expect_match out 'kept exists, use -overwrite'
expect_match threads.txt 'VirtualScene.carry\(VirtualScene.java'

# thread NAME CONDITION
thread() {
  jq -e ".threadDump.threadContainers[].threads[] | select(.name == \"$1\") | $2" threads.json > /dev/null ||
    fail "not so of $1: $2"
}
thread carrying '.stack | any(test("VirtualScene.carry")) and all(test("ForkJoin") | not)'
thread spinner '.stack | any(test("VirtualScene.spin"))'
thread blocked '.stack[0] | test("VirtualScene.block")'
if ((RELEASE >= 25)); then
  thread carrying '.state == "WAITING" and (.parkBlocker.object | test("Cargo"))'
  thread blocked '.state == "BLOCKED" and (.blockedOn | test("Wanted")) and .carrier == null and
    (.monitorsOwned | length == 1 and .[0].depth == 0 and (.[0].locks[0] | test("Owned")))'
  thread spinner '.state == "RUNNABLE" and .carrier != null'
  expect_match out 'ForkJoinPool.*parallelism = 3'
else
  expect_match started 'VirtualScene\$Pinning.<clinit>'
fi
sed -n '/Carrying virtual thread/,/Mounted virtual thread/p' out > carriers
expect_match carriers 'VirtualThread.runContinuation'
expect_no_match carriers VirtualScene
sed -n '/Mounted virtual thread/,/^$/p' out > carried
expect_match carried 'at VirtualScene.spin'

tool jfr print --json --events ExecutionSample,VirtualThreadPinned,JavaMonitorEnter run.jfr > events.json
# event TYPE CONDITION
event() {
  jq -e "[.recording.events[] | select(.type == \"jdk.$1\") | .values] | any($2)" events.json > /dev/null ||
    fail "no $1 with: $2"
}
event ExecutionSample '.sampledThread.javaName == "spinner" and .sampledThread.virtual and
  (.stackTrace.frames | any(.method.name == "spin") and all(.method.name != "runContinuation"))'
event VirtualThreadPinned '.eventThread.javaName == "pinned" and (.carrierThread.virtual | not)'
event JavaMonitorEnter '.eventThread.javaName == "blocked" and .previousOwner.javaName == "main" and
  .stackTrace.frames[0].method.name == "block"'

# Starts and ends are recorded only on request.
tool jfr summary run.jfr > summary
expect_no_match summary 'VirtualThread(Start|End) +[1-9]'
echo 'class Three { public static void main(String[] a) throws Exception {
  for (int i = 0; i < 3; i++) Thread.ofVirtual().name("v" + i).start(() -> {}).join(); } }' > Three.java
compile Three.java
"$TENURE" '-XX:StartFlightRecording=filename=three.jfr,jdk.VirtualThreadStart#enabled=true,jdk.VirtualThreadEnd#enabled=true' Three
tool jfr print --json --events VirtualThreadStart,VirtualThreadEnd three.jfr > events.json
for type in VirtualThreadStart VirtualThreadEnd; do
  for name in v0 v1 v2; do event $type ".eventThread.javaName == \"$name\" and .javaThreadId == .eventThread.javaThreadId"; done
done
