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

# The report names the line that allocated what failed, and not the one that allocated most. Each of its remedies works.
expect_advice_to_work() {
  expect_status 0 "$TENURE" report --json report.json "$@"
  expect_match out 'by cause: old generation full 100%'
  cp out report.txt
  expect_match report.txt '^ +avoid it with a larger heap: -Xmx[0-9]+m -Xmn[0-9]+m$'
  local options
  while read -ra options; do
    expect_status 0 "$TENURE" "${@:1:3}" "${options[@]}" -Xlog:gc "${@:4}"
    expect_no_match out 'Promotion failed'
  done < <(sed -n 's/.* with a .*: -Xmx/-Xmx/p' report.txt)
}

expect_advice_to_work "${heap[@]}" Burst
expect_match report.txt '^ +or with a smaller young generation: -Xmx64m -Xmn[0-9]m$'
grep -A1 'found no room were allocated in' report.txt >site
expect_match site '(9[0-9]|100)\.[0-9]% +[0-9.]+ MB  Burst.load \(Burst.java:14\)'
expect_match report.json '"change": "a larger heap"'
expect_advice_to_work "${heap[@]}" Promo 30 54
expect_advice_to_work "${heap[@]}" Promo 45 30

expect_status 0 "$TENURE" report -Xmn1m -XX:+PromotionFailureALot -XX:PromotionFailureALotCount=10 Burst
expect_match out 'by cause: injected 100%'
expect_no_match out 'avoid it|found no room'

# Either switch alone, or both, make failures in any program that collects, even if only once and in full.
echo 'class Once { public static void main(String[] args) { System.gc(); } }' > Once.java
compile Once.java "$ROOT/docs/examples/Shop.java"
for program in '-Xmx64m -Xmn8m Promo 14 26' Shop Once; do
  for kinds in Promotion Evacuation 'Promotion Evacuation'; do
    read -ra words <<< "$(sed -E 's/[A-Za-z]+/-XX:+&FailureALot/g' <<< "$kinds") $program"
    expect_status 0 "$TENURE" -Xlog:gc "${words[@]}"
    for kind in $kinds; do
      expect_match out "$kind failed \(injected\)"
      failed=$(grep -c "$kind failed" out) young=$(grep -c 'Pause Young' out)
      ((5 * failed >= young - 1)) || fail "$kind failed in $failed of $young collections of $program"
    done
  done
done
