# Pins that do not balance are reported with their place, and balanced ones are not.
compile "$ROOT/tests/java/pins/Pins.java"
$CC -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" -o libpins.so "$ROOT/tests/java/pins/pins.c"
ulimit -c 0

expect_status 0 "$TENURE" --enable-native-access=ALL-UNNAMED -Djava.library.path=. Pins
expect_no_match err .

expect_status 0 "$TENURE" --enable-native-access=ALL-UNNAMED -Djava.library.path=. Pins never
expect_match out true
expect_match err '3 unbalanced pins were never released, on byte\[\], taken in long Pins.pin\(byte\[\]\) by thread "pinner"'
expect_match err 'at Pins.lambda\$main\$0\(Pins.java:[0-9]+\)'

expect_status 134 "$TENURE" --enable-native-access=ALL-UNNAMED -Djava.library.path=. Pins twice
expect_match err 'unbalanced ReleasePrimitiveArrayCritical in void Pins.unpin\(byte\[\]\)'
expect_match err 'thread "pinner"'
expect_match err 'at java.lang.Thread.run'
