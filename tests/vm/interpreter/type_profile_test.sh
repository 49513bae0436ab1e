# -XX:+PrintMethodData gives exact counts: across threads, after optimisation, and when a receiver's class has unloaded.
compile "$ROOT/tests/vm/interpreter/Receivers.java"

site() { sed -n "/^Receivers\.$1 bci/,/^[^ ]/p" out | sed '1!{/^[^ ]/d}' | xargs; }
expect_site() { [[ $(site "$1") == "Receivers.$1 bci $2" ]] || fail "at $1: $(site "$1")"; }

for options in -XX:+Optimize -XX:-Optimize -XX:CompileThreshold=0 '-Xbatch -XX:CompileThreshold=8 -XX:MachineCodeThreshold=8'; do
  # shellcheck disable=SC2086 # The options are separate words.
  expect_status 0 "$TENURE" $options -XX:+PrintMethodData Receivers
  expect_site shared '1 invokeinterface ReceiverTypeData count(1000002) entries(2) Receivers$Common(900000) Receivers$Rare(100001)'
  expect_site test '1 instanceof ReceiverTypeData count(9000) entries(1) Receivers$Common(6000)'
  expect_site store '3 aastore ReceiverTypeData count(9000) entries(1) java.lang.String(9000)'
  expect_site forgetful '1 invokeinterface ReceiverTypeData count(31) entries(1) Receivers$Common(1)'
done

expect_status 0 "$TENURE" -XX:TypeProfileWidth=3 -XX:+PrintMethodData Receivers
expect_match out '^    Receivers\$Early\(1\)$'
expect_status 0 "$TENURE" -XX:TypeProfileWidth=0 -XX:+PrintMethodData Receivers
expect_site shared '1 invokeinterface ReceiverTypeData count(1000002) entries(0)'
