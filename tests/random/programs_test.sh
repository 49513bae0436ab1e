# Random programs print the same on Tenure, however it translates them, as on `java`. SEEDS chooses other programs.
compile "$ROOT/tests/random/Generator.java"
seeds=${SEEDS:-1 2 3}
for seed in $seeds; do "$TENURE" Generator "$seed" > "Random$seed.java"; done
compile Random*.java
for seed in $seeds; do
  "$JDK/bin/java" -Xint "Random$seed" > expected
  for options in -XX:+Optimize -XX:-Optimize -XX:CompileThreshold=0 '-XX:CompileThreshold=20 -Xmn256k' \
    '-XX:CompileThreshold=4 -XX:+WithdrawALot -XX:+ScavengeALot -XX:ScavengeALotInterval=1000'; do
    # shellcheck disable=SC2086 # The options are separate words.
    "$TENURE" $options "Random$seed" | diff expected - || fail "seed $seed differs with $options"
  done
done
