# Chromium draws the page of each view, and markup in a name stays text.
compile "$ROOT"/tests/leaks/LoaderLeak.java
draw() {
  chromium --headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir="$PWD/profile" \
    --dump-dom "file://$PWD/page.html" 2> /dev/null | sed -n '/<h1>/,$p' > drawn
}

"$TENURE" report --html page.html -Xmx128m -XX:+PromotionFailureALot -XX:PromotionFailureALotInterval=1 LoaderLeak > out
draw
for section in leaks heap copy-failures allocation type-profiles; do
  expect_match drawn "<section id=\"$section\">"
done
expect_no_match drawn 'NaN|undefined'

# A thread whose name is markup never releases its pins.
sed 's,"pinner","</script><img src=x>",' "$ROOT"/tests/java/pins/Pins.java > Pins.java
compile Pins.java
$CC -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" -o libpins.so "$ROOT/tests/java/pins/pins.c"
"$TENURE" report --html page.html -Djava.library.path=. Pins never > out 2>&1
draw
expect_match drawn '<section id="pins">.*never released.*&lt;/script&gt;&lt;img src=x&gt;'
expect_no_match drawn '<img|NaN|undefined'

for view in leaks types; do
  "$TENURE" "$view" --html page.html LoaderLeak > out
  draw
  expect_match drawn "</nav><section id=\"${view/types/type-profiles}\">"
  expect_no_match drawn 'NaN|undefined'
done
