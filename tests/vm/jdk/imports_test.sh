# libjvm.so has every function that the JDK's libraries import from it.
symbols() { nm -D --format=just-symbols "$@" | sed -n 's/@.*//; /^\(JVM\|jio\)_/p' | sort -u; }
symbols --undefined-only "$JDK"/lib/*.so > imported
expect_match imported '^JVM_StartThread$'
symbols --defined-only "$BUILD/lib/tenure/libjvm.so" "$JDK"/lib/*.so | comm -23 imported - > missing
expect_no_match missing .
