# The forms in which a recording is read, kept and written out.
compile "$ROOT/tests/profiler/views/Churn.java"
holds() { jq -e "$2" "$1" > /dev/null || fail "not so of $1: $2"; }

"$TENURE" report --recording keep.jfr --json run.json --folded stacks -Xmx32m Churn linger > /dev/null
holds run.json '.not_recorded == {} and .class_unloading.loaders == 600 and (.recording.begins_late | not)'
holds run.json '[.collections[].unloading.loaders] | add == 600'
holds run.json '.sites[] | select(.method == "Churn.call") | .morphism == "megamorphic" and .classes == 600 and .other == 600'
holds run.json '.sites[] | select(.opcode == "checkcast" and .method == "Churn.length") | .null == 30000'

expect_no_match stacks '^$|[^0-9]$'
expect_match stacks '^Churn.main;Churn.linger [0-9]+$'
holds run.json ".execution_samples == $(awk '{ sum += $NF } END { print sum }' stacks)"
"$TENURE" report --folded - keep.jfr | cmp - stacks
expect_status 2 "$TENURE" report --folded keep.jfr Churn
expect_match err 'would overwrite keep.jfr'

# Gzipped or piped.
gzip < keep.jfr | tee keep.jfr.gz > packed
same() { "$TENURE" report --json - "$1" | jq 'del(.title)' | cmp - <(jq 'del(.title)' run.json); }
same keep.jfr.gz
same packed
same - < keep.jfr
same <(cat packed)
expect_status 0 "$TENURE" leaks <(cat packed)
expect_match out '^No leak found'
expect_status 0 "$TENURE" report <(head -c -200 packed)
expect_match err 'showing what could be read'
expect_status 2 "$TENURE" report <(yes)
expect_match err 'not a flight recording'

# A launch that fails replaces nothing, and leaves nothing.
cp keep.jfr before.jfr
for mistake in Chrun -XX:+NoSuchOption; do
  expect_status 1 "$TENURE" report --recording keep.jfr --folded stacks "$mistake" Churn
  cmp keep.jfr before.jfr
  [[ -s stacks ]]
  expect_status 1 "$TENURE" report --recording new.jfr "$mistake" Churn
  [[ ! -e new.jfr ]]
done
expect_status 1 "$TENURE" -XX:StartFlightRecording=filename=failed.jfr Chrun
expect_status 2 "$TENURE" report failed.jfr
expect_match err 'failed.jfr is the recording of a launch that failed'

# Once chunks are dropped, what was allocated is that of the collections that are left.
"$TENURE" -Xmn256k -XX:StartFlightRecording=filename=tail.jfr,maxsize=128k Churn
"$TENURE" report --json tail.json tail.jfr > out
expect_match out '^The file begins .* into the run'
holds tail.json '.recording.begins_late and .collections[0].gc_id > 0 and .gc.run_allocated_bytes > 120e6'
holds tail.json '.gc.allocated_bytes / .gc.young_collections / (.gc.run_allocated_bytes / .collections[-1].gc_id) | . > 0.7 and . < 1.5'
