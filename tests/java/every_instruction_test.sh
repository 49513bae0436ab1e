# The programs in tests/java/instructions contain every instruction of the opcode table.
compile -cp /usr/share/java/asm.jar:. "$ROOT"/tests/java/instructions/*.java
"$TENURE" -cp /usr/share/java/asm.jar:. Assembled . > /dev/null
# javap shows `wide iinc` as iinc_w.
"$JDK/bin/javap" -c -p ./*.class | sed -nE 's/^ +[0-9]+: ([a-z][a-z0-9_]*).*/\U\1/p' | sed 's/^IINC_W$/WIDE/' | sort -u > used
sed -n 's/^OPCODE(\([A-Z0-9_]*\),.*/\1/p' "$ROOT/vm/classfile/opcodes.def" | sort > defined
(($(wc -l < defined) == 202)) || fail "the opcode table was misread"
comm -13 used defined > missing
expect_no_match missing .
