# A program that embeds the VM keeps its signal handlers, hears from it through its hooks, and may try again.
$CC -I"$JDK/include" -I"$JDK/include/linux" -o hooks "$ROOT/tests/embedding/hooks.c" \
  -L"$BUILD/lib/tenure" -Wl,-rpath,"$BUILD/lib/tenure" -ljvm
export JAVA_HOME=$JDK
ulimit -c 0

expect_status 0 ./hooks nothing -Dfirst=1 -Xlog:class+load -Xnonsense
diff - out << 'END'
[err] Unrecognized option: -Xnonsense
first try -1
second try 0
first is not set
END
expect_status 0 ./hooks nothing -Xmx1q
expect_match out '^first try -6$'
expect_match out '^second try 0$'

expect_status 1 ./hooks nothing -Xmx1k
expect_match out '^\[out\] Error occurred during initialization of VM$'
expect_match out '^abort hook$'
expect_status 1 ./hooks nothing --add-modules=absent
expect_match out '^abort hook$'
expect_no_match out '^exit hook'
expect_status 0 ./hooks nothing -Xlog:class+load
expect_match out '^\[out\] .* java.lang.Object source'
expect_no_match out '^\[[0-9]'
expect_status 134 ./hooks fatal
expect_match out '^abort hook$'

cat > Sub.java << 'JAVA'
interface Constants { int z = 5; }
class Base { int x = 1; static int y = 2; }
class Sub extends Base implements Constants { static int x = 3; int y = 4, z = 6; }
JAVA
compile Sub.java
expect_status 0 ./hooks fields -Djava.class.path=.
expect_match out '^1 2 5$'
expect_status 0 ./hooks capacity -XX:MaxJNILocalCapacity=100
expect_match out '^0 -1$'

expect_status 0 ./hooks signals
diff - out <<< 'mended, masked 1, pipes 2'
[[ ! -s err ]]
expect_status 139 ./hooks crash
expect_match err '^Fatal error: Segmentation fault'
expect_match out '^abort hook$'
expect_status 139 ./hooks signals -XX:-UseSignalChaining
