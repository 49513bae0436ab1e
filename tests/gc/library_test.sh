# The manual's embedding examples build against the library alone, as their first lines say, and run.
cp -a "$BUILD/library" moved
cp "$ROOT"/docs/examples/{embed.c,leak.c,lisp.c,queens.lisp} "$ROOT/tests/gc/embed.cc" .
read -ra static <<< "$(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs tenure-gc)"
read -ra shared <<< "$(PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig pkg-config --cflags --libs tenure-gc-shared)"
strict=(-Wall -Wextra -Werror)

$CC -std=c11 "${strict[@]}" embed.c "${static[@]}" -o embed
expect_status 0 ./embed
expect_match out '^sum 55000 after [1-9][0-9]+ young collections$'
ldd embed > needed
expect_no_match needed tenure

# The Lisp gives the same under injected failures.
$CC -std=c11 -O2 "${strict[@]}" lisp.c "${shared[@]}" -o lisp
ldd lisp > needed
expect_match needed 'libtenure-gc\.so'
./lisp < queens.lisp > plain 2> /dev/null
expect_match plain '^\(\(2 4 6 1 3 5\) \(3 6 2 5 1 4\) \(4 1 5 2 6 3\) \(5 3 1 6 4 2\)\)$'
expect_match plain '^\(\(-1 \. 2\) \(-2 \. 3\) \(-3 \. 4\) \(-4 \. 5\)\)$'
for seed in 1 2; do
  ./lisp $seed < queens.lisp > stressed 2> counts
  diff plain stressed
  expect_match counts '^[1-9][0-9]+ young and [1-9][0-9]* full collections, [1-9][0-9]+ promotion and [1-9][0-9]+ evacuation'
done

# Every symbol has a prefix, so a program may use the short names for its own, even beside the leak finder.
{ nm -g --defined-only moved/lib/libtenure-gc.a && nm -D --defined-only moved/lib/libtenure-gc.so; } | awk 'NF == 3 { print $3 }' > symbols
expect_match symbols '^tenure_recorder_start$'
grep -vE '^(gc|tenure)_' symbols > bare || true
expect_no_match bare .
echo 'int memory_allocate, lock_take, text_format;' > own.c
$CC leak.c own.c "${static[@]}" -o leak-static
$CC leak.c own.c "${shared[@]}" -o leak-shared
expect_status 0 ./leak-static static.jfr
expect_status 0 ./leak-shared shared.jfr

# Every header compiles as C++. A build folder may still have some whose sources are gone.
find moved/include/tenure -name '*.h' -printf '%P\n' | while read -r header; do
  [[ ! -f $ROOT/$header ]] || echo "#include \"$header\""
done > all.cc
c++ "${strict[@]}" -fsyntax-only all.cc "${shared[@]}"
c++ -std=c++11 -O2 "${strict[@]}" embed.cc "${shared[@]}" -o embed++
expect_status 0 ./embed++
expect_match out '^sum 499999500000$'
