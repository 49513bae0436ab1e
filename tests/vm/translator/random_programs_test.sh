# Random programs compute the same as on the JDK's own VM, at every stage of translation and across collections.
for seed in ${SEEDS:-1}; do
  "$TENURE" "$ROOT/tests/vm/translator/RandomProgram.java" "$seed" 60 > Generated.java
  compile Generated.java
  "$JDK/bin/java" -XX:TieredStopAtLevel=1 Generated > expected
  [[ $(wc -l < expected) == 60 ]]
  for options in -Xmn256k -XX:-Optimize "-Xmn256k -XX:CompileThreshold=0 -XX:MaxInlineSize=400" \
    "-XX:CompileThreshold=20 -XX:MaxInlineSize=400 -XX:+ExactTypeProfiles"; do
    echo "seed $seed, $options"
    "$TENURE" $options Generated | diff expected -
  done
done
