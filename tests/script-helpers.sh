# What every script test can use. The variables are ROOT (the source tree), BUILD, TENURE (the command), JDK and
# its RELEASE, VARIANT and CC (with the variant's flags).

set -o errtrace
trap 'echo "${BASH_SOURCE[0]#"$ROOT"/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR

fail() {
  echo "$*" >&2
  exit 1
}

# compile FILE.java...: compiles into the current folder.
compile() {
  "$JDK/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -g -encoding UTF-8 -nowarn -Xlint:-removal -d . "$@"
}

# expect_status STATUS COMMAND...: runs the command, and leaves its standard output in `out` and its errors in `err`.
expect_status() {
  local expected=$1 status=0
  shift
  "$@" > out 2> err || status=$?
  ((status == expected)) || fail "status $status, not $expected, from: $*"$'\n'"$(tail -n 15 out err)"
}

# expect_match FILE PATTERN: some line of the file matches the extended regular expression.
expect_match() {
  grep -Eq -- "$2" "$1" || fail "no match for '$2' in $1:"$'\n'"$(head -n 30 "$1")"
}

# expect_no_match FILE PATTERN
expect_no_match() {
  [[ -f $1 ]] || fail "$1 is missing"
  ! grep -E -- "$2" "$1" || fail "unexpected match for '$2' in $1"
}
