# A C program on the collector library alone gets a recording with leak chains.
ln -s "$BUILD/library" library
read -ra library <<< "$(PKG_CONFIG_PATH=library/lib/pkgconfig pkg-config --cflags --libs tenure-gc)"
$CC "$ROOT/docs/examples/leak.c" "${library[@]}" -o leak
./leak leak.jfr
expect_status 0 "$TENURE" leaks leak.jfr
expect_match out '^Leak 1: .* in 20,000 objects, growing'
expect_match out 'history +Request +<- piles up here'
expect_match out 'Request.next +Request +<- suspect'
