# For each of HotSpot's collectors, the report has every collection as `jfr print` has it, and says what is not recorded.
compile "$ROOT/tests/profiler/views/Churn.java"

# record NAME SETTINGS OPTION...: leaves NAME.jfr, and its report in NAME.json and NAME.txt.
record() {
  "$JDK/bin/java" -XX:TieredStopAtLevel=1 -Xmx32m "-XX:StartFlightRecording=filename=$1.jfr,$2" "${@:3}" Churn > /dev/null
  "$TENURE" report --json "$1.json" "$1.jfr" > "$1.txt"
}
holds() { jq -e "$2" "$1.json" > /dev/null || fail "not so of $1: $2"; }

for collector in Serial Parallel G1 Z Shenandoah; do
  record $collector jdk.ClassUnload#enabled=true -XX:+Use${collector}GC
  "$JDK/bin/jfr" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC print --json --stack-depth 0 \
    --events jdk.GarbageCollection,GCHeapSummary,PromotionFailed,EvacuationFailed,ClassUnload $collector.jfr |
    jq -S '.recording.events as $all | def of(name): [$all[] | select(.type == "jdk." + name) | .values];
      def nanos: .[2:-1] | tonumber * 1e9 | round;
      def heap(id; when): of("GCHeapSummary") | map(select(.gcId == id and .when == when) | .heapUsed);
      of("GarbageCollection") | {longest: map(.longestPause | nanos) | max, unloaded: of("ClassUnload") | length,
        rows: sort_by(.gcId) | map(.gcId as $id | [.gcId, .name, .cause, (.sumOfPauses, .longestPause | nanos),
          heap($id; "Before GC")[0], heap($id; "After GC")[-1], (of("PromotionFailed"), of("EvacuationFailed") | any(.gcId == $id))])}' > expected
  jq -S '{longest: .gc.longest_pause_nanos, unloaded: .class_unloading.classes, rows: .collections | sort_by(.gc_id) |
    map([.gc_id, .name, .cause, .pause_nanos, .longest_pause_nanos, .used_before_bytes, .used_after_bytes,
      .promotion_failed, .evacuation_failed])}' $collector.json | diff expected -
  holds $collector '.class_unloading.loaders == null and .pins.taken == null and .not_recorded.unloaded_loaders'
  holds $collector '.gc | .collections > 0 and .collections == .young_collections + .old_collections + .concurrent_collections'
  expect_match $collector.txt '^[^ ]*jfr: .* on .* VM'
done
for collector in Serial Parallel G1; do
  holds $collector '.collections | all(.kind == {DefNew: "young", ParallelScavenge: "young", G1New: "young", G1Old: "concurrent",
    SerialOld: "full", ParallelOld: "full", G1Full: "full"}[.name]) and any(.kind == "full" and .cause == "System.gc()")'
done
holds Z '.gc.concurrent_collections == .gc.collections'
holds Shenandoah '.gc | .young_collections == 0 and .concurrent_collections > 0'

record off gc=off,jdk.ClassLoadingStatistics#enabled=false,jdk.ExecutionSample#enabled=false -XX:+UseSerialGC
holds off '[.gc.collections, .gc.longest_pause_nanos, .promotion_failures.objects, .classes_loaded,
  .class_unloading.classes, .execution_samples] | all(. == null)'
expect_match off.txt '^Collections +not recorded .*gc=normal'
expect_no_match off.txt '\bnone\b|no failures|\b0 (unloaded|samples)'

record idle gc=normal -XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC -Xmx512m
expect_match idle.txt '^Collections +none'

head -c 20000 Serial.jfr > cut.jfr
"$TENURE" report cut.jfr > cut.txt 2> /dev/null
expect_match cut.txt '^Collections +not recorded \(the file ends too early\)'
