# What the tests of recordings share. Reading it compiles Scenes.java.

compile "$ROOT/tests/vm/diagnostics/Scenes.java"

jfr() { "$JDK/bin/jfr" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-Dfile.encoding=UTF-8 "$@"; }

# await COMMAND...: waits until the command succeeds.
await() {
  for _ in {1..1200}; do
    "$@" && return
    sleep 0.05
  done
  fail "gave up waiting for: $*"
}

# start_waiting OPTION...: starts a program that has collected once and then sleeps, and sets `pid`. Job control keeps
# the shell from having it ignore SIGQUIT.
start_waiting() {
  : > waiting.out
  set -m
  "$TENURE" "$@" Scenes wait > waiting.out 2>&1 &
  pid=$!
  set +m
  trap 'kill -KILL $pid 2> /dev/null || true' EXIT
  await grep -q ready waiting.out
}

# reports FILE CONDITION: the report of the recording satisfies the jq condition.
reports() { "$TENURE" report --json - "$1" 2> /dev/null | jq -e "$2" > /dev/null; }
