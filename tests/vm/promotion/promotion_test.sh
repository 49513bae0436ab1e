# Promotion fails with nothing injected, and the program goes on whenever its live data fits.
compile "$ROOT/tests/vm/promotion/Promo.java" "$ROOT/docs/examples/Burst.java"
heap=(-Xms64m -Xmx64m -Xmn32m)

for ballast in 0 14 30 54; do
  for burst in 0 26 40 54; do
    expect_status 0 "$TENURE" "${heap[@]}" Promo $ballast $burst
    expect_match out "^done $((burst * 1032))\$"
  done
done

expect_status 1 "$TENURE" "${heap[@]}" Promo 14 70
expect_match err 'OutOfMemoryError: Java heap space'

expect_status 0 "$TENURE" "${heap[@]}" -Xlog:gc -XX:+VerifyAfterGC Burst
expect_match out 'Promotion failed \(old generation full\).* most often byte\[]$'
expect_match out 'Pause Full \(Promotion Failure\)'
