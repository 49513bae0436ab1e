# The real programs that the benchmarks use.
. "$ROOT/tests/apps/same_as_java.sh"
same_as_java "$ROOT"/bench/programs/*.java
