# Every command that the manual shows after a `$ ` prompt works, every link in it leads somewhere, and the man page
# names every option of the subcommands. A page's commands run in order, in a folder that holds the examples.
mkdir examples
(cd examples && cp "$ROOT"/docs/examples/*.java . && compile ./*.java)

commands=0
for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
  rm -rf page
  cp -r examples page
  ln -s "$ROOT/docs" page/docs
  while read -r command; do
    PATH=$BUILD/bin:$JDK/bin:$PATH expect_status 0 bash -o pipefail -c "cd page && $command" < /dev/null
    commands=$((commands + 1))
  done < <(sed -n 's/^\$ //p' "$page")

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
