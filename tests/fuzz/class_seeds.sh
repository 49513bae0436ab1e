# The classes of the Java tests, and each again as version 49, which has no stack maps.
compile "$ROOT"/tests/java/behaviour/*.java
find . -name '*.class' -size +4k -delete
for class in *\$*.class; do
  { head -c 7 "$class" && printf '\061' && tail -c +9 "$class"; } > "old-$class"
done
