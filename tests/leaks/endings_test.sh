# A run that ends badly is never clean, and still gets its report.
compile "$ROOT"/tests/leaks/programs/Ends.java

for error in request array direct wrapped thread slow; do
  "$TENURE" leaks --json "$error.json" -Xmx32m Ends "$error" > "$error.out" 2> "$error.err" || true
  jq -e '.verdict != "clean" and .leak_search.out_of_memory' "$error.json" > /dev/null || fail "$error: $(cat "$error.out")"
done
expect_match request.out 'cannot tell.*: the program ran out of memory'
expect_match request.err 'the failed request for 1.0 GB was itself too large'
expect_match wrapped.err 'local variable in Ends.fill'
expect_match slow.err 'local variable in Ends.fill'
expect_no_match thread.err 'too large'
expect_match thread.err 'local variable in Ends.fill|another thread let go'

# The hook empties the list and never ends. Job control keeps SIGINT from being ignored.
set -m
for signal in INT TERM; do
  : > hang.out
  "$TENURE" leaks Ends hang > hang.out &
  command=$!
  trap 'kill -KILL -- "-$command" 2> /dev/null || true' EXIT
  until grep -q ^ready hang.out; do sleep 0.02; done
  kill "-$signal" -- "-$command" # The program gets this one twice.
  until grep -q ^hanging hang.out; do sleep 0.02; done
  sleep 0.3
  kill -0 "$command"
  kill "-$signal" "$command"
  status=0
  wait "$command" || status=$?
  ((status == 128 + $(kill -l "$signal")))
  expect_match hang.out 'static Ends.KEPT .*piles up here'
done
