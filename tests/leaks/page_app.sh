# Chromium draws the page of each view, and markup in a name stays text.
compile "$ROOT"/tests/leaks/LoaderLeak.java
draw() {
  chromium --headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir="$PWD/profile" \
    --dump-dom "file://$PWD/page.html" 2> /dev/null | sed -n '/<h1>/,$p' > drawn
}

"$TENURE" report --html page.html -Xmx128m -XX:+PromotionFailureALot -XX:PromotionFailureALotInterval=1 LoaderLeak \
  '</script><img src=x>' > out
draw
for section in leaks class-loaders heap copy-failures allocation type-profiles; do
  expect_match drawn "<section id=\"$section\">"
done
expect_match drawn '<li class="suspect"><code>static LoaderLeak.REGISTRY</code>'
expect_match drawn '<circle class="mark promotion"'
expect_match drawn '&lt;/script&gt;&lt;img src=x&gt;'
expect_no_match drawn '<img|NaN|undefined'

for view in leaks types; do
  "$TENURE" "$view" --html page.html LoaderLeak > out
  draw
  expect_match drawn "</div><section id=\"${view/types/type-profiles}\">"
  expect_no_match drawn 'NaN|undefined'
done
