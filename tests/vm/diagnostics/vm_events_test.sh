# The events of a run agree with what the program is known to do, as the JDK reads them and as the report sums them.
. "$ROOT/tests/vm/diagnostics/scenes.sh"

SECRET=in-the-environment "$TENURE" -Dsecret=in-a-property -Xmn2m -Xlog:gc -XX:+PromotionFailureALot \
  -XX:+EvacuationFailureALot -XX:PromotionFailureALotCount=10 -XX:EvacuationFailureALotCount=10 \
  -XX:StartFlightRecording:filename=all.jfr,settings=profile -XX:HeapDumpPath=in-an-option Scenes all in-an-argument > gc.log
private='in-the-environment|in-a-property|in-an-option|in-an-argument|in-the-heap'
expect_no_match all.jfr "$private"
jfr print --json --stack-depth 2 all.jfr > events.json
"$TENURE" report --json report.json all.jfr > report.txt

# holds CONDITION: `of(NAME)` is the JDK's list of those events' values, and `$report` the report.
holds() {
  jq -e --slurpfile reports report.json '$reports[0] as $report | .recording.events as $all |
    def of(name): [$all[] | select(.type == name) | .values]; '"$1" events.json > /dev/null || fail "not so: $1"
}

holds 'of("jdk.JVMInformation")[0] | .javaArguments == "Scenes" and (.jvmArguments | test("-Xmn2m .*Count=10"))'
holds "of(\"jdk.GarbageCollection\") | length == $(grep -c 'Pause' gc.log) and length == \$report.gc.collections"
holds '(of("jdk.OldGarbageCollection") | length) == $report.gc.old_collections and
  (of("jdk.GCHeapSummary") | length) == 2 * $report.gc.collections'
holds 'of("jdk.PromotionFailed") | all(.thread.javaName == "main") and length > 0 and
  (map(.promotionFailed.objectCount) | add) == $report.promotion_failures.objects'
holds 'of("jdk.EvacuationFailed") | (map(.evacuationFailed.totalSize) | add) == $report.evacuation_failures.total_bytes'
holds '$report.evacuation_failures.classes[0].class == "byte[]"'

holds 'of("jdk.ClassLoad") | map(select(.loadedClass.name == "Scenes$Plugin")) | length == 7'
holds 'of("jdk.ClassUnload") | length == 7 and
  all(.unloadedClass.name == "Scenes$Plugin" and .definingClassLoader.type.name == "Scenes$PluginLoader")'
holds '($report.class_unloading | {loaders, classes, hidden_classes}) == {loaders: 7, classes: 7, hidden_classes: 0}'
holds '(of("jdk.ClassLoad") | length) == $report.classes_loaded'

worker='"worker \u001b[2J 😀"'
holds "of(\"jdk.ThreadStart\") | any(.thread.javaName == $worker and .thread.osThreadId > 0 and
  .parentThread.javaName == \"main\")"
holds "of(\"jdk.ThreadEnd\") | any(.thread.javaName == $worker)"
holds "of(\"jdk.JavaMonitorEnter\") | any(.eventThread.javaName == $worker and .previousOwner.javaName == \"main\" and
  .stackTrace.frames[0].method.name == \"enter\")"

holds '$report.hot_methods | any(.method == "Scenes.spin")'
holds '$report.allocation_sites[0] | .method == "Scenes.churn" and .bytes > 45e6 and .bytes < 56e6'
expect_match report.txt 'Scenes.churn \(Scenes.java:[0-9]+\)'

SECRET=in-the-environment "$TENURE" report --html page.html --json page.json --recording page.jfr \
  -Dsecret=in-a-property Scenes hoard in-an-argument > page.txt
expect_match page.txt 'static Scenes.kept'
for file in page.*; do expect_no_match "$file" "$private"; done

# Threads that each allocate less than the sampling interval count in full.
"$TENURE" -XX:StartFlightRecording:filename=short.jfr Scenes short-threads
reports short.jfr '.allocation_sites[0].bytes / .gc.allocated_bytes | . > 0.6 and . < 1.6'

"$TENURE" -XX:StartFlightRecording Scenes own-event

# The JDK's Adler32 pins its array once a call.
pins() { "$TENURE" report --json - Scenes pins "$1" | jq '.pins | select(.taken == .released) | .taken'; }
(($(pins 26) - $(pins 1) == 25))
