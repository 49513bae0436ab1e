# Random programs print the same on Tenure, however it translates or compiles them, as on `java`. SEEDS chooses other programs.
compile "$ROOT/tests/random/Generator.java"
at_once='-Xmixed -Xbatch -XX:MachineCodeThreshold=0' collecting='-XX:+ScavengeALot -XX:ScavengeALotInterval=1000'
seeds=${SEEDS:-1 2 3}
for seed in $seeds; do "$TENURE" Generator "$seed" > "Random$seed.java"; done
compile Random*.java
for seed in $seeds; do
  "$JDK/bin/java" -Xint "Random$seed" > expected
  for options in -Xmixed -Xint -XX:-Optimize '-Xint -XX:CompileThreshold=0' "$at_once -XX:CompileThreshold=0" \
    "$at_once -XX:CompileThreshold=40 -Xmn256k" "$at_once -XX:CompileThreshold=20 -XX:+ExitALot $collecting" \
    "$at_once -XX:CompileThreshold=4 -XX:+WithdrawALot $collecting"; do
    # shellcheck disable=SC2086 # The options are separate words.
    "$TENURE" $options "Random$seed" | diff expected - || fail "seed $seed differs with $options"
  done
done
