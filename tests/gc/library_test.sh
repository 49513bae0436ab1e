# The manual's embedding example builds against the library alone, as its first lines say, and runs.
cp -r "$BUILD/library" moved
cp "$ROOT/docs/examples/embed.c" .
read -ra flags <<< "$(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs tenure-gc)"
$CC -std=c11 -Wall -Wextra -Werror embed.c "${flags[@]}" -o embed
expect_status 0 ./embed
expect_match out '^sum 55000 after [1-9][0-9]+ young collections$'
