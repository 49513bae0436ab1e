# A real dump has a megabyte of names before its first object, so the seeds are small ones made for the purpose.
for id_bytes in 4 8; do
  "$JDK/bin/java" "$ROOT/tests/fuzz/SmallDump.java" $id_bytes > $id_bytes.hprof
done
cat 4.hprof 8.hprof > two.hprof
gzip -k 8.hprof
