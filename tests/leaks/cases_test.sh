# Runs `tenure leaks` on each program here and compares its JSON with Name.expect, which has these lines:
#
#   leak: yes|no
#   holder: NAME   starts each leak, biggest first: a name on its chain
#   also: NAME     a name on another of its chains
#   site: METHOD   where its objects are allocated
#   bytes: N       what fixing it frees, within 10%
#   loaders: N     how many class loaders pile up
#
# Holders and sites are model-labelled. CASES='Name...' picks some programs.

read -r -d '' JUDGE <<'JQ' || true
def want(condition; message): if condition then empty else message end;
def names($name): any(.chain[]; endswith($name));
(reduce ($expect | splits("\n") | select(. != "") | split(": ")) as [$key, $value] ([];
  if $key == "leak" then . elif $key == "holder" then . + [{holder: $value}] else .[-1][$key] = $value end)) as $wanted
| want((.leaks | length) == ($wanted | length); "\(.leaks | length) leaks, not \($wanted | length)"),
  (range([(.leaks | length), ($wanted | length)] | min) as $i | $wanted[$i] as $w | .class_loaders[0] as $loaders | .leaks[$i]
   | want(names($w.holder); "no \($w.holder) on the chain"),
     want($w.also == null or any(.chains[1:][]; names($w.also)); "no second chain by \($w.also)"),
     want(.site == $w.site; "the site is not \($w.site)"),
     want(.retained_bytes / ($w.bytes | tonumber) | . > 0.9 and . < 1.1; "\(.retained_bytes) bytes, not \($w.bytes)"),
     want($w.loaders == null or ($loaders.loaders == ($w.loaders | tonumber) and ($loaders | names($w.holder))
          and ($w.also == null or any($loaders.chains[1:][]; names($w.also)))); "the class loaders are wrong"))
JQ

folder=$ROOT/tests/leaks
compile "$folder"/*.java
failed=0
for name in ${CASES:-$(basename -s .expect "$folder"/*.expect)}; do
  "$TENURE" leaks --json "$name.json" -Xmx128m "$name" > "$name.out" 2>&1 || true # One of them ends with an error.
  faults=$(jq -r --rawfile expect "$folder/$name.expect" "$JUDGE" "$name.json" 2>&1) || true
  [[ -z $faults ]] || { echo "$name: $faults"; cat "$name.out"; failed=1; }
done
((failed == 0))
