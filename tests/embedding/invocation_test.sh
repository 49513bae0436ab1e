# A C program links with libjvm.so and uses the invocation API.
$CC -I"$JDK/include" -I"$JDK/include/linux" -o host "$ROOT/tests/embedding/host.c" \
  -L"$BUILD/lib/tenure" -Wl,-rpath,"$BUILD/lib/tenure" -ljvm
JAVA_HOME=$JDK expect_status 0 ./host
diff - out << 'END'
1 created, this one
a second: -5
hello
destroyed: 0
0 left
END
