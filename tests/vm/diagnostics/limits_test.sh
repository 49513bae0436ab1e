# A program that runs out of address space or disk gets an error, and no file that is cut short.
compile "$ROOT/tests/vm/diagnostics/Scenes.java" "$ROOT/tests/vm/diagnostics/EndlessThreads.java"

(ulimit -f 100 && expect_status 1 "$TENURE" -Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=a.hprof Scenes out-of-memory)
expect_match out 'Unable to create a.hprof: File too large'
[[ ! -e a.hprof ]]
(ulimit -f 100 && expect_status 1 "$TENURE" -Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=a%p Scenes out-of-memory)
expect_match out 'Unable to create a[0-9]+: File too large'
(ulimit -f 1 && expect_status 1 "$TENURE" -XX:StartFlightRecording=filename=a.jfr Scenes exit)
expect_match err 'File too large'

[[ $VARIANT != *san ]] || exit 0 # A sanitizer cannot live under the next limits.
(ulimit -v 1000000 && expect_status 0 "$TENURE" EndlessThreads)
expect_match out '^unable to create native thread.*; collected$'
(ulimit -v 1000000 && expect_status 1 "$TENURE" -Xmx900m EndlessThreads)
cat out err > both
expect_match both 'Could not reserve enough space for the heap'
