# Recordings that version 0.1.0 made open whole. Beside each is what that version read from it.
figures='{events: .recording.events, complete: .recording.complete, collections: .gc.collections, pause_nanos:
  .gc.pause_nanos, allocated_bytes: .gc.allocated_bytes, failed_objects: .promotion_failures.objects, classes_loaded,
  sites: (.sites | map(.count) | add), execution_samples, leaks: (.leaks | map({chain, retained_bytes, site})),
  loaders: (.class_loaders | map({loaders, chain})), holders: (.holders | map({chain, retained_bytes}))}'
for name in leaks report; do
  gzip -dc "$ROOT/tests/released/$name.jfr.gz" > "$name.jfr"
  expect_status 0 "$TENURE" report --json "$name.json" --html "$name.html" "$name.jfr"
  jq "$figures" "$name.json" | diff "$ROOT/tests/released/$name.json" -
done
expect_status 1 "$TENURE" leaks --fail-on-leak leaks.jfr
expect_status 0 "$TENURE" leaks --fail-on-leak report.jfr
