# Random programs print the same on Tenure, however it translates or compiles them, as on `java`. SEEDS chooses other
# programs; a hundred to a run are cheapest.
compile "$ROOT/tests/random/Generator.java"
at_once='-Xmixed -Xbatch -XX:MachineCodeThreshold=0' collecting='-XX:+ScavengeALot -XX:ScavengeALotInterval=1000'
read -r -d '' -a seeds <<< "${SEEDS:-1 2 3 4 5 6 7 8 9}" || true
"$TENURE" Generator "${seeds[@]}"
compile All.java
"$JDK/bin/java" -XX:TieredStopAtLevel=1 All > expected
for options in -Xmixed -Xint -XX:-Optimize '-Xint -XX:CompileThreshold=0' "$at_once -XX:CompileThreshold=0" \
  "$at_once -XX:CompileThreshold=40 -Xmn256k" "$at_once -XX:CompileThreshold=20 -XX:+ExitALot $collecting" \
  "$at_once -XX:CompileThreshold=4 -XX:+WithdrawALot $collecting"; do
  # shellcheck disable=SC2086 # The options are separate words.
  "$TENURE" $options All | diff expected - || fail "a program differs with $options"
done
