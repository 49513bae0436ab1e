# VisualVM's heap library reads a dump, and finds in it what the program had.
library=/usr/share/visualvm/visualvm/modules/org-graalvm-visualvm-lib-jfluid-heap.jar
compile -cp "$library" "$ROOT"/tests/leaks/{UntilFull,programs/ReadDump}.java
expect_status 1 "$TENURE" -Xmx32m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=. UntilFull
expect_status 0 "$JDK/bin/java" -cp ".:$library" ReadDump java_pid*.hprof
expect_match out '^rows [23][0-9]{3}$'
expect_match out '^row byte\[\] 10000$'
expect_match out '^sizes 16 24 10016 16$'
expect_match out '^top java.lang.OutOfMemoryError.<init>'
expect_match out '^retained MB (2[5-9]|3[01])$'
expect_match out '^held by UntilFull.*\(UntilFull.java:(9|14)\)$'
expect_match out '^static 2147483647$'
expect_match out "^property $RELEASE\$"
