# Recordings by Tenure and by HotSpot, with most kinds of event in them.
classes=$(mktemp -d)
(cd "$classes" && compile "$ROOT/tests/vm/diagnostics/Scenes.java")
record=-XX:StartFlightRecording=settings=profile,path-to-gc-roots=true,filename
"$TENURE" "$record=all.jfr" -XX:+ExactTypeProfiles -XX:+PromotionFailureALot -XX:+EvacuationFailureALot -cp "$classes" \
  Scenes all
expect_status 1 "$TENURE" "$record=leak.jfr" -Xmx8m -cp "$classes" Scenes out-of-memory
"$JDK/bin/java" "$record=hotspot.jfr" -Xmn4m -cp "$classes" Scenes all > /dev/null
# A short input is mutated many times as fast.
head -c 16000 leak.jfr > short.jfr
rm -r "$classes" out err
