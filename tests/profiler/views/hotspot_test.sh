# The report of one of HotSpot's recordings, of several chunks, has the figures that the JDK's reader finds in it. And
# Tenure's events have HotSpot's fields and units.
. "$ROOT/tests/vm/diagnostics/scenes.sh"

"$JDK/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseG1GC -Xmn4m -XX:StartFlightRecording=filename=one.jfr,settings=profile \
  Scenes all > /dev/null
cat one.jfr one.jfr > hotspot.jfr
"$TENURE" report --json report.json hotspot.jfr > /dev/null
jfr print --json --stack-depth 1 --events 'jdk.*GarbageCollection,GCHeapSummary,*ionSample,ClassLoadingStatistics' \
  hotspot.jfr > events.json

jq -S '.recording.events as $all | def of(name): [$all[] | select(.type == "jdk." + name) | .values];
  def nanos: .[2:-1] | tonumber * 1e9 | round;
  {collections: of("GarbageCollection") | length, old: of("GarbageCollection") | map(select(.name == "G1Full")) | length,
   pauses: of("GarbageCollection") | map(.sumOfPauses | nanos) | add,
   longest: of("GarbageCollection") | map(.longestPause | nanos) | max,
   peak: of("GCHeapSummary") | map(select(.when == "After GC") | .heapUsed) | max,
   allocated: of("ObjectAllocationSample") | map(.weight) | add,
   loaded: (of("ClassLoadingStatistics") | map(.loadedClassCount) | max),
   spin: of("ExecutionSample") | map(select(.stackTrace.frames[0].method.name == "spin")) | length}' events.json > expected
jq -S '{collections: .gc.collections, old: .gc.old_collections, pauses: .gc.pause_nanos, longest: .gc.longest_pause_nanos,
  peak: .gc.peak_used_after_bytes, allocated: .gc.allocated_bytes, loaded: .classes_loaded,
  spin: ([.hot_methods[] | select(.method == "Scenes.spin") | .samples] | add // 0)}' report.json | diff expected -

# Each field of a jdk. event, as "event type name unit".
fields() {
  jfr metadata "$1" | awk '/^@Name/ { name = $0 } /@(Timespan|Timestamp|DataAmount)/ { unit = $1 }
    /;$/ { if (name ~ /"jdk\.[A-Z]/) print name, $1, $2, unit; unit = "" }' | sort
}
expect_status 3 "$TENURE" -XX:StartFlightRecording=filename=tenure.jfr Scenes exit
# Tenure only reads the first, and JDK 17 has no events of virtual threads.
fields tenure.jfr | grep -Ev 'ActiveSetting|VirtualThread' > ours
fields one.jfr | grep -F -f <(cut -d ' ' -f 1 ours) |
  grep -Ev 'GarbageCollection"\) Thread eventThread;| objectSize;' | diff - ours # But for two that later releases add.
expect_match ours 'GarbageCollection.* long sumOfPauses; @Timespan\("TICKS"\)'

head -c -1000 hotspot.jfr > cut.jfr
expect_status 0 "$TENURE" report cut.jfr
expect_match err 'cut.jfr: truncated at byte'
expect_match out '^Collections +[0-9]+ young'
