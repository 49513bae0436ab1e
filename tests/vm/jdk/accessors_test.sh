# Reflection gives the results and the errors of the JDK's own VM, and everyday programs do not start java.lang.invoke.
compile "$ROOT"/tests/vm/jdk/{Accessors,Everyday}.java
inflation=-Dsun.reflect.inflationThreshold=100000 # The accessors that JDK 17 writes put identity hashes in their errors.
"$JDK/bin/java" $inflation Accessors > expected
expect_match expected '^mixed 1.0 2 97 4 '
for option in -XX:+Optimize -XX:CompileThreshold=0 -Xmn256k; do
  "$TENURE" $inflation $option Accessors | diff expected -
done

"$TENURE" -verbose:class Everyday > out
expect_match out '^Made Point\[x=3\]3$'
expect_no_match out LambdaForm
"$TENURE" -verbose:class -XX:-LinkCommonSites Everyday > out
expect_match out LambdaForm
if ((RELEASE >= 21)); then
  compile "$ROOT/tests/java/since21/PatternSwitches.java"
  "$TENURE" -verbose:class PatternSwitches > out
  expect_no_match out 'LambdaForm|SwitchBootstraps'
fi
