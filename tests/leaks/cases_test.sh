# Runs `tenure leaks` on each program here and compares its JSON with Name.expect, which has these lines:
#
#   leak: yes|no|undecided|unclear   the last is either a leak or undecided
#   options: FLAG...                 for the VM
#
# and then, for each finding, biggest first, any of these. A key that comes again starts the next finding.
#
#   kind: KIND     holder: NAME   a name on its chain       also: NAME   a name on another of its chains
#   site: METHOD   bytes: N       within 12%                count: N     within 1%          owners: N
#
# A program that reads the property `fixed` must be clean with it. The answers are model-labelled. CASES='Name...' picks
# some programs, and RUNS=N runs each so often.
#
# A verdict rests on random samples and on when the collector runs. So without RUNS, a program that is judged wrongly once
# is run three more times, and fails if it is wrong again.

read -r -d '' JUDGE <<'JQ' || true
def want(condition; message): if condition then empty else message end;
def names($name): any(.chain[]; endswith($name));
def near($value; $error): (. // 0) / ($value | tonumber) - 1 | fabs <= $error;
[$expect | splits("\n") | select(. != "") | split(": ") | select(.[0] != "options")] as $lines
| (reduce $lines[1:][] as [$key, $value] ([];
    if length == 0 or (.[-1] | has($key)) then . + [{($key): $value}] else .[-1][$key] = $value end)) as $wanted
| (.leaks + (.holders | map(select(.accused)))) as $found
| want(.verdict | IN({yes: ["leak"], no: ["clean"], undecided: ["undecided"], unclear: ["leak", "undecided"]}[$lines[0][1]][]);
       "the verdict is \(.verdict)"),
  want(($found | length) == ($wanted | length); "\($found | length) findings, not \($wanted | length)"),
  (range([($found | length), ($wanted | length)] | min) as $i | $wanted[$i] as $w | $found[$i]
   | want($w.kind == null or .kind == $w.kind; "the kind is \(.kind)"),
     want($w.holder == null or names($w.holder); "no \($w.holder) on the chain"),
     want($w.also == null or any(.chains[1:][]; names($w.also)); "no second chain by \($w.also)"),
     want($w.site == null or .site == $w.site; "the site is not \($w.site)"),
     want($w.bytes == null or (.retained_bytes | near($w.bytes; 0.125)); "\(.retained_bytes) bytes, not \($w.bytes)"),
     want($w.count == null or (.count | near($w.count; 0.01)); "a count of \(.count), not \($w.count)"),
     want($w.owners == null or (.owners | near($w.owners; 0)); "\(.owners) owners, not \($w.owners)"))
JQ

folder=$ROOT/tests/leaks
compile -XDignore.symbol.file "$folder"/*.java
$CC -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" -o libleaky.so "$folder/leaky.c"
echo 'leak: no' > fixed.expect
failed=0

# judge NAME EXPECTATIONS [OPTION]
judge() {
  local options faults
  read -ra options <<< "$(sed -n 's/^options: //p' "$folder/$1.expect")"
  "$TENURE" leaks --json "$1.json" -Xmx128m -Djava.library.path=. "${options[@]}" "${@:3}" "$1" > "$1.out" 2>&1 || true # Some end with an error.
  faults=$(jq -r --rawfile expect "$2" "$JUDGE" "$1.json" 2>&1) || true
  [[ -z $faults ]] || { echo "$1 ${3:-}: $faults"; cat "$1.out"; return 1; }
}

check() { judge "$@" || { [[ -z ${RUNS:-} ]] && judge "$@" && judge "$@" && judge "$@"; } || failed=1; }

for name in ${CASES:-$(basename -s .expect "$folder"/*.expect)}; do
  for _ in $(seq "${RUNS:-1}"); do
    check "$name" "$folder/$name.expect"
    if grep -q '"fixed"' "$folder/$name.java"; then check "$name" fixed.expect -Dfixed=true; fi
  done
done
((failed == 0))
