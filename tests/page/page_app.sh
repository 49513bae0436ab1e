# Makes a page of every kind, each with its JSON, for checks.py to drive in the browsers.
compile "$ROOT"/{docs/examples/{Burst,Hello,Shop},tests/profiler/views/Churn,tests/page/Twins}.java
page() { "$TENURE" "$2" --html "$1.html" --json "$1.json" "${@:3}" > /dev/null 2>&1; }
hotspot() {
  "$JDK/bin/java" -XX:TieredStopAtLevel=1 -Xmx32m "$2" "-XX:StartFlightRecording=filename=$1.jfr,$3" Churn > /dev/null
  page "$1" report "$1.jfr"
}

page burst report -Xms64m -Xmx64m -Xmn32m Burst
page churn report -Xmx32m -XX:+{Promotion,Evacuation}FailureALot -XX:{Promotion,Evacuation}FailureALotInterval=1 \
  -XX:{Promotion,Evacuation}FailureALotCount=20 Churn linger
page shop leaks Shop
page hello report Hello
page twins types Twins
hotspot z -XX:+UseZGC settings=profile
hotspot off -XX:+UseSerialGC gc=off
expect_status 1 "$TENURE" -Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=shop.hprof Shop
page dump leaks shop.hprof

# A thread whose name is markup never releases its pins.
sed 's,"pinner","</script><img src=x>",' "$ROOT"/tests/java/pins/Pins.java > Pins.java
compile Pins.java
$CC -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" -o libpins.so "$ROOT/tests/java/pins/pins.c"
page pins report -Djava.library.path=. Pins never

python3 -B "$ROOT/tests/page/checks.py"
