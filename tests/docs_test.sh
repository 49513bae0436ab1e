# Every command that the manual shows after a `$ ` prompt works and prints what is shown, every link in it leads
# somewhere, and the man page names every option of the subcommands. A page's commands run in order, in a folder that
# holds the examples.
mkdir examples
(cd examples && cp "$ROOT"/docs/examples/*.java . && compile ./*.java)

# The files `shown` and `out` agree as far as the first goes. docs/contributing.md says what may differ.
compare() {
  awk -v counts_vary="$1" '
    function plain(line) {
      gsub(counts_vary ? "[0-9][0-9.,]*( ?[KMG]?B)?" : "[0-9][0-9.,]* ?([KMG]B?|B|ms|s)([^a-zA-Z]|$)", "#", line)
      gsub(/ +/, " ", line)
      sub(/^ /, "", line)
      return line
    }
    FILENAME == "shown" { shown[++count] = $0; next }
    { while (shown[done + 1] == "...") { done++; skipping = 1 } }
    done < count && plain($0) == plain(shown[done + 1]) { done++; skipping = 0; next }
    !skipping { exit }
    END { if (done < count && shown[done + 1] != "...") { print "Not printed: " shown[done + 1]; exit 1 } }' shown out
}

commands=0
for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
  rm -rf page
  cp -r examples page
  ln -s "$ROOT/docs" page/docs
  while IFS=: read -r line command; do
    PATH=$BUILD/bin:$JDK/bin:$PATH expect_status 0 bash -o pipefail -c "cd page && ${command#?} 2>&1" < /dev/null
    tail -n "+$((line + 1))" "$page" | sed '/^\$ \|^```/,$d' > shown
    counts_vary=$(sed -n "$((line - 2))p" "$page" | grep -c '^<!-- counts vary -->' || true)
    compare "$counts_vary" || fail "${page#"$ROOT"/}:$line shows other output than this:"$'\n'"$(head -n 40 out)"
    commands=$((commands + 1))
  done < <(grep -n '^\$ ' "$page" || true)

  while read -r target; do
    [[ -e ${page%/*}/$target ]] || fail "$page links to $target, which is missing"
  done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' "$page")
done
((commands > 0))

for command in stress leaks types report; do
  for option in $("$TENURE" $command --help | grep -oP '^  \K--[a-z-]+'); do
    grep -qF -- "${option//-/\\-}" "$ROOT/docs/tenure.1" || fail "the man page lacks $option"
  done
done
