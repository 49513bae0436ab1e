# A leak planted in a program on a real library is named, and the same program without it is not accused. Its size must
# be what the heap is smaller by without it.
compile -cp /usr/share/java/js.jar "$ROOT"/tests/leaks/programs/{UnclosedStatements,KeptScopes}.java

check() {
  local program=$1 holder=$2 site=$3 path=.:/usr/share/java/h2.jar:/usr/share/java/js.jar
  expect_status 0 "$TENURE" leaks --fail-on-leak --json healthy.json -cp "$path" "$program"
  expect_status 0 "$TENURE" leaks --json leaky.json -cp "$path" "$program" leak
  jq -e --arg holder "$holder" --arg site "$site" --slurpfile healthy healthy.json '
    (.leak_search.live_bytes - $healthy[0].leak_search.live_bytes) as $extra
    | .leaks[0] | (.chain | index($holder)) and .site == $site and (.retained_bytes / $extra | . > 0.9 and . < 1.1)
  ' leaky.json > /dev/null || fail "$program: $(cat out)"
}

check UnclosedStatements 'UnclosedStatements$Repository.toClose' 'UnclosedStatements$Repository.query'
check KeptScopes KeptScopes.SCOPES KeptScopes.serve
