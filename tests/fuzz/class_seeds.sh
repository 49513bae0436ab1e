# The classes of the Java tests, the nested ones again as version 49, which has no stack maps, and the small classes
# that the tests of class loading write.
compile -cp /usr/share/java/asm.jar \
  "$ROOT"/tests/java/{behaviour,classes,instructions}/*.java
for test in MalformedClasses VerifierRules LinkageMessages; do "$TENURE" -Dsave=true $test > /dev/null; done
find . -type f -size +4k -delete
for class in *\$*.class; do
  { head -c 7 "$class" && printf '\061' && tail -c +9 "$class"; } > "old-$class"
done
