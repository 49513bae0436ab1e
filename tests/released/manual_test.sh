# The examples and command lines of the manual of version 0.1.0 still work, and its JSON has lost no key. Where the
# changelog gives an upgrade step, that is taken here.
here=$ROOT/tests/released
PATH=$BUILD/bin:$JDK/bin:$PATH

# Before an example changes, the released one must be copied here. The C ones run in tests/gc and tests/leaks.
(cd "$ROOT/docs/examples" && sha256sum --quiet --check "$here/examples.sha256")
cp "$ROOT"/docs/examples/*.java .
compile ./*.java

# prints PATTERN COMMAND...
prints() {
  expect_status 0 "${@:2}"
  expect_match out "$1"
}

jar --create --file hello.jar --main-class Hello Hello.class
prints '^Hello, world$' tenure Hello.java
prints '^Hello, world$' tenure -Xmx64m -jar hello.jar
JDK_JAVA_OPTIONS=-XXaltjvm=$BUILD/lib/tenure prints '^Tenure' java --version
expect_status 0 javac -J-XXaltjvm="$BUILD/lib/tenure" Hello.java

prints 'Shop\$Catalogue.listeners +ArrayList +<- suspect, piles up here' tenure leaks Shop.java
expect_status 1 tenure leaks --fail-on-leak --json leaks.json --html leaks.html --recording shop.jfr Shop
prints 'Shop\$Catalogue.listeners' tenure report shop.jfr
prints '^26624 records intact' tenure -XX:StartFlightRecording:filename=burst.jfr Burst
prints 'jdk.GarbageCollection +[1-9]' jfr summary burst.jfr
expect_status 0 tenure report --json report.json --html report.html -Xms64m -Xmx64m -Xmn32m Burst
prints 'Promotion failed \(old generation full\)' tenure -Xms64m -Xmx64m -Xmn32m -Xlog:gc Burst
prints '^No mismatch' tenure stress --runs 1 --seed 7 --timeout 300 --json stress.json Shop
prints 'Promotion failed' \
  tenure -Xmn1m -XX:+PromotionFailureALot -XX:PromotionFailureALotCount=100 -XX:+VerifyAfterGC -Xlog:gc Shop
prints '800,000 +80.0% +Shapes\$Circle' tenure types --filter Shapes --json types.json Shapes
prints 'ReceiverTypeData count\(1000000\) entries\(2\)' tenure -XX:+PrintMethodData Shapes

while read -r file keys; do
  jq -r 'paths | map(strings) | join(".")' "$file" > found
  for key in $keys; do
    grep -qxF "$key" found || fail "$file has lost $key"
  done
done < "$here/json_keys.txt"

# Each of its own options, and then all that it ignored, with the values that they have on HotSpot.
for option in $(< "$here/own_options.txt"); do
  prints '^Hello, world$' tenure "$option" Hello
done
prints '^Hello, world$' tenure "@$here/ignored_options.txt" Hello
prints '^Tenure' tenure "@$here/ignored_options.txt" --version

# The C library's names.
{
  printf '#include "%s.h"\n' gc/{gc,barrier,hooks,inspect,mutator,pin,type} profiler/{recorder,leaks/{sampler,finder}}
  echo 'void names(GcConfig config, GcHooks hooks) {'
  printf '(void)%s;\n' gc_{start,type_define,add_hooks,attach,detach,allocate,allocate_array,try_allocate,poll,collect} \
    gc_{store,write_barrier_range,enter_native,leave_native,pin,unpin,take_pending_references,identity_hash,usage} \
    gc_{type_set_owner,collect_if_idle,statistics,stop_world,walk_heap,request_inspection} GC_KIND_{SOFT,PHANTOM} \
    hooks.{visit_weak_roots,types_died,after_collection,inspect} config.{{max_heap,initial_heap,young}_bytes,workers} \
    config.stress.{young_interval,poison,verify_before,verify_after,promotion_failure,evacuation_failure,seed} \
    recorder_{start,stop} sampler_start leak_finder_search
  echo '}'
} > names.c
$CC -fsyntax-only -I"$BUILD/library/include/tenure" names.c
