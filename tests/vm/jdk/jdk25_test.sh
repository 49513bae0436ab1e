# What JDK 25 adds to the command line. Loading a library is restricted, as it is on `java`.
((RELEASE >= 25)) || exit 0
compile "$ROOT/tests/java/since25/NewerJni.java"
$CC -shared -fPIC -I"$JDK/include" -I"$JDK/include/linux" -o libnewer.so "$ROOT/tests/java/since25/newer.c"
expect_status 0 "$TENURE" -Djava.library.path=. NewerJni
expect_match err '^WARNING: A restricted method in java.lang.System has been called'
for option in --illegal-native-access=allow --enable-native-access=ALL-UNNAMED; do
  expect_status 0 "$TENURE" $option -Djava.library.path=. NewerJni
  expect_no_match err .
done
expect_status 1 "$TENURE" --illegal-native-access=deny -Djava.library.path=. NewerJni
expect_match err 'IllegalCallerException: Illegal native access'

# A source program of several files, with an instance main method whose locals the search for leaks can name.
echo 'class Pile { final java.util.List<byte[]> parts = new java.util.ArrayList<>(); }' > Pile.java
echo 'void main() { var pile = new Pile(); for (int i = 0; i < 30000; i++) pile.parts.add(new byte[1000]); IO.println(pile.parts.size()); }' > Main.java
expect_status 1 "$TENURE" leaks --fail-on-leak Main.java
expect_match out '^30000$'
expect_match out 'local variable in Main.main'

# Arenas that are never closed are a leak of native memory.
echo 'import java.lang.foreign.Arena; void main() { for (int i = 0; i < 4000; i++) Arena.ofShared().allocate(new byte[20000].length); }' > Arenas.java
expect_status 1 "$TENURE" leaks --fail-on-leak Arenas.java
expect_match out 'MB of native memory in 4,000 blocks'
