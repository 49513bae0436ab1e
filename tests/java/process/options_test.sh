# Options take effect, HotSpot's tuning flags are accepted, and the rest are refused with a reason.
compile "$ROOT/tests/java/process/Subject.java"

refused() {
  expect_status 1 "$TENURE" "$1" Subject collect
  expect_match err "$2"
}
refused -Xmx12q '^Invalid maximum heap size: -Xmx12q$'
refused -Xmx0 '^Invalid maximum heap size'
refused -Xss2g '^Invalid thread stack size: -Xss2g$'
refused -Xmx99999999999999t '^Invalid maximum heap size'
refused -XX:ParallelGCThreads=-1 "^Improperly specified VM option 'ParallelGCThreads=-1'$"
refused -XX:+VerifyAftrGC "^Did you mean '-XX:\+VerifyAfterGC'"
refused -XX:+UseG1Gc "^Did you mean 'UseG1GC'"
refused -Xnonsense '^Unrecognized option: -Xnonsense$'
refused -agentpath:/lib/libprofiler.so '^Tenure has no native agents'
refused -agentlib:jdwp=transport=dt_socket 'JDWP'
refused -XX:VMOptionsFile=options 'other than @FILE'
refused -Djava.ext.dirs=lib 'Use -classpath instead'
refused -Xlog:gc=loud "^Invalid level 'loud'"

expect_status 0 "$TENURE" -server -Xshare:auto -XX:+UseG1GC -XX:TieredStopAtLevel=1 -XX:MaxMetaspaceSize=1g \
  -XX:-PrintGCDetails -XX:MaxHeapSize=48m -XX:ActiveProcessorCount=7 Subject limits
expect_match out '^48 7$'
echo -client Subject property java.vm.name > arguments
expect_status 0 "$TENURE" -server @arguments
expect_match out '^Tenure'
expect_status 0 "$TENURE" -D-server=stays Subject property -server
expect_match out '^stays$'
expect_status 0 "$TENURE" -XX:MaxRAM=200m -XX:MaxRAMPercentage=50.0 Subject limits
expect_match out '^100 '
expect_status 0 "$TENURE" -XX:+NoSuchThing -XX:+IgnoreUnrecognizedVMOptions Subject collect

JAVA_TOOL_OPTIONS="-Da='one two' -Db=1" expect_status 0 "$TENURE" Subject property a
expect_match out '^one two$'
expect_match err '^Picked up JAVA_TOOL_OPTIONS: '
JAVA_TOOL_OPTIONS=$'-Db=1\f-Da=fed' expect_status 0 "$TENURE" Subject property a
expect_match out '^fed$'
JAVA_TOOL_OPTIONS='-Da="open' refused -server '^Unmatched quote in JAVA_TOOL_OPTIONS$'
JAVA_TOOL_OPTIONS=-Da=1 expect_status 0 "$TENURE" -Da=2 Subject property a
expect_match out '^2$'
LC_ALL=C.UTF-8 expect_status 0 "$TENURE" -Da=é€ Subject property a
expect_match out '^é€$'

expect_status 1 "$TENURE" Subject open
expect_status 0 "$TENURE" --add-opens java.base/java.lang=ALL-UNNAMED Subject open

pause='^\[[0-9.]+s\]\[info\]\[gc\] GC\(0\) Pause Full \(System.gc\(\)\) [0-9]+M->[0-9]+M\([0-9]+M\) [0-9.]+ms$'
expect_status 0 "$TENURE" -Xmn32m -verbose:gc Subject collect
expect_match out "$pause"
expect_status 0 "$TENURE" -Xmn32m '-Xlog:gc*:file=gc.log:time' Subject collect
expect_match gc.log "$pause"
expect_status 0 "$TENURE" -Xmn32m -Xlog:gc:gc.log -Xlog:class+load:gc.log Subject collect
expect_match gc.log "$pause"
expect_match gc.log 'class,load.* java.lang.Object '
expect_match gc.log.0 "$pause"
expect_no_match gc.log.0 class,load
expect_status 0 "$TENURE" -Xlog:gc -XX:+DisableExplicitGC Subject collect
expect_no_match out System.gc

expect_status 3 "$TENURE" -Xmx16m -XX:+ExitOnOutOfMemoryError '-XX:OnOutOfMemoryError=echo full %p %p' Subject fill
expect_match out '^full [0-9]+ [0-9]+$'
ulimit -c 0
expect_status 134 "$TENURE" -Xmx16m -XX:+CrashOnOutOfMemoryError '-XX:OnError=echo dying' Subject fill
expect_match out '^dying$'
expect_match err 'at Subject.fillHeap'

# A seed replays the same collections and failures, and every seed gives the same hashes.
stress() {
  expect_status 0 "$TENURE" -Xlog:gc -XX:StressSeed="$1" -XX:+ScavengeALot -XX:+{Promotion,Evacuation}FailureALot \
    -XX:{Promotion,Evacuation}FailureALot{Count=20,Interval=2} -XX:+VerifyAfterGC Subject hashes
  sed -E 's/^\[[0-9.]+s\]//; s/[0-9.]+ms$//' out > "$2"
}
stress 1 first
stress 2 other
expect_match first 'Promotion failed'
expect_match first 'Evacuation failed'
for _ in {1..5}; do
  stress 1 again
  diff first again
done
if cmp -s first other; then fail "two seeds gave the same schedule"; fi
diff <(grep -v GC first) <(grep -v GC other)
