# HotSpot's recordings are folded and grouped, or the report says what they lack. The small young generation makes sure
# of the collections that HotSpot's samples must survive.
compile "$ROOT/tests/leaks/TwoLeaks.java"
record() {
  "$JDK/bin/java" -XX:+UseSerialGC -Xmn8m -Xmx128m "-XX:StartFlightRecording:filename=$1,settings=profile$2" TwoLeaks > /dev/null
}

record chains.jfr ,path-to-gc-roots=true
expect_status 0 "$TENURE" leaks --json chains.json chains.jfr
expect_match out 'tell no sizes'
expect_no_match out '^No leak'
jq -r '(.leaks + .holders) | max_by(.samples) | "\(.site) \(.retained_bytes)", .text' chains.json > out
expect_match out '^TwoLeaks.thumbnail null$'
expect_match out 'static TwoLeaks.THUMBNAILS +TreeMap +<- suspect, piles up here'
expect_match out 'each value +byte\[\]'

record bare.jfr ''
expect_status 2 "$TENURE" leaks --fail-on-leak bare.jfr
expect_match out 'cannot tell'
expect_match out 'no chains: record with .*path-to-gc-roots=true'
