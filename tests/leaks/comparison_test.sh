# One heap dump, and what grew between dumps or between recordings.
compile "$ROOT"/tests/leaks/{programs/Phases,UntilFull,LoaderLeak}.java
gate() { expect_status "$1" "$TENURE" leaks --fail-on-leak --json result.json "${@:2}"; }
holds() { jq -e "$1" result.json > /dev/null || fail "not so: $1"$'\n'"$(cat out)"; }

"$JDK/bin/java" -XX:+UseSerialGC Phases hprof
"$TENURE" -XX:StartFlightRecording=path-to-gc-roots=true Phases jfr
for kind in hprof jfr; do
  gate 1 "a.$kind" "b.$kind"
  holds '[.leaks[] | [.kind, .gained_count]] == [["heap", 6000], ["native", 60], ["threads", 60]]'
  holds '.leaks[0] | [.chains[].chain[0]] == ["Phases.BY_USER", "Phases.BY_TIME"] and .count == 7000'
  holds '.leaks[1].native_bytes == 3500000 and any(.holders[]; .chain[0] == "Phases.TABLE" and .verdict == "steady")'
  expect_match out '^Leak 1: .* grew by 6,000 entries and 6\.[0-9] MB'
  gate 0 "b.$kind" "c.$kind"
  gate 2 "a.$kind" "b.$kind" "c.$kind"
  expect_match out 'grew, but not each time'
  gate 2 "b.$kind" "a.$kind"
  expect_match err 'name the earlier one first'
done
gate 2 a.hprof b.jfr
expect_match err 'b.jfr is not a heap dump'
"$TENURE" leaks --recording other.jfr LoaderLeak > out
gate 2 a.jfr other.jfr
expect_match err 'different processes'

gate 2 --html page.html b.hprof
expect_match out 'cannot tell.*one dump cannot show growth'
holds '.verdict == "undecided" and .leaks == [] and .holders[0].chain[0] == "Phases.BY_USER" and .holders[0].site == null'
holds 'any(.holders[]; .kind == "threads" and .accused) and any(.holders[]; .kind == "native" and .count == 70)'
for file in out result.json page.html; do expect_no_match "$file" secret-; done
expect_status 0 "$TENURE" leaks --show-keys - < b.hprof
expect_match out 'such as "secret-[0-9]+"'
gate 2 --why Session b.hprof
expect_match out '^7,000 instances of Session'
expect_status 2 "$TENURE" leaks --json b.hprof c.hprof
expect_match err 'would overwrite b.hprof'

# What is cut off could have been anything.
head -c "$(($(stat -c %s c.hprof) * 9 / 10))" c.hprof > cut.hprof
expect_status 0 "$TENURE" leaks --json result.json b.hprof cut.hprof
holds '.verdict != "clean"'
expect_match out '^cut.hprof: '

for java in "$JDK/bin/java" "$TENURE"; do
  rm -f full.hprof
  expect_status 1 "$java" -Xmx32m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=full.hprof UntilFull
  gate 2 full.hprof
  expect_match out '^Thread "main" ran out of memory'
  expect_match out '^    at UntilFull\$Batch.fetch \(UntilFull.java:[0-9]+\)'
  expect_match out 'local variable in UntilFull.load .*in thread "main"'
  holds '.holders[0].chain | index("UntilFull$Batch.rows")'
done
