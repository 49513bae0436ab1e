# same_as_java SOURCE...: each program prints on Tenure, also with a tiny young generation and with
# JNI checked, what it prints on `java`.
. "$ROOT/bench/program.sh"

same_as_java() {
  local source options arguments here=$PWD
  for source in "$@"; do
    cd "$ROOT" || return
    mapfile -t arguments < <(program_arguments "${source#"$ROOT"/}")
    "$JDK/bin/java" "${arguments[@]}" > "$here/expected" 2>&1 || fail "$source fails on java: $(cat "$here/expected")"
    for options in -Xmx512m -Xmn1m -Xcheck:jni; do
      "$TENURE" $options "${arguments[@]}" 2>&1 | diff "$here/expected" - || fail "$source differs with $options"
    done
  done
  cd "$here" || return
}
