# What parked virtual threads hold, and such threads themselves, are named with their frame, in a run and in dumps.
((RELEASE >= 21)) || exit 0
compile "$ROOT/tests/leaks/programs/ParkedLeaks.java"

# has_leak FILE CONDITION: there is one leak, which satisfies the jq condition.
has_leak() {
  jq -e 'def names($step): any(.chain[]; . == $step);
    .verdict == "leak" and (.leaks | length == 1 and (.[0] | '"$2"'))' "$1" > /dev/null || fail "not so: $2: $(cat "$1")"
}

# check CASE CONDITION
check() {
  "$TENURE" leaks --json run.json ParkedLeaks "$1" "$1" > run.txt
  "$TENURE" leaks --json dumps.json "${1}200.hprof" "${1}400.hprof" > dumps.txt
  has_leak run.json "$2"
  has_leak dumps.json "$2"
}

check buffers 'names("local variable in ParkedLeaks.download") and .retained_bytes > 15e6'
check threads 'names("parked in ParkedLeaks.awaitReply") and .count >= 40000'
check worker 'names("local variable in ParkedLeaks.work") and .count == 400'
expect_no_match run.txt 'JOBS.*suspect'

# Nothing reaches these threads. The second dump has the garbage too.
"$TENURE" leaks --json run.json -Xmn64m -Djdk.trackAllThreads=false ParkedLeaks lost lost > run.txt
"$TENURE" leaks --json dumps.json lost200.hprof lost400.hprof > dumps.txt
jq -se 'all(.verdict == "clean")' run.json dumps.json > /dev/null
(($(stat -c %s lost400.hprof) > 8000000))
