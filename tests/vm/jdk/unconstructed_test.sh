# Leaves throw what the Java bodies throw on objects that no constructor has run on. The methods differ with each update
# of the JDK, so its own VM says what is right.
compile -XDignore.symbol.file "$ROOT/tests/vm/jdk/Unconstructed.java"
"$JDK/bin/java" -Xint Unconstructed > expected
expect_match expected '^String \{NullPointerException=[0-9]+,.* returns=[0-9]+\}$'
for option in -XX:+Optimize -XX:CompileThreshold=0 -Xmn256k; do
  "$TENURE" $option Unconstructed | diff expected -
done
