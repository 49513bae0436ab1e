# The VM's own call sites and leaves give what the JDK's code gives, and spare a program java.lang.invoke.
compile "$ROOT"/tests/java/library/{Lambdas,Concatenation,RecordMethods,Leaves,Checksums}.java
for name in Lambdas Concatenation RecordMethods Leaves Checksums; do
  expect_status 0 "$TENURE" -XX:-LinkCommonSites -XX:-UseLeaves "$name"
  "$TENURE" "$name" | diff - out
done

expect_status 0 "$TENURE" -verbose:class RecordMethods
expect_no_match out 'java\.lang\.invoke\.LambdaForm'
expect_status 0 "$TENURE" -verbose:class -XX:-LinkCommonSites RecordMethods
expect_match out 'java\.lang\.invoke\.LambdaForm'

# Checksums are the same on a processor with narrower vectors.
diff <("$TENURE" Checksums) <(GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F "$TENURE" Checksums)
