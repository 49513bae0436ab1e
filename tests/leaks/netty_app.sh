# Netty's pool of direct memory is clean while its buffers are released. It gets its chunks as direct buffers, or where
# it may, straight from Unsafe.
path=.:/usr/share/java/netty-buffer.jar:/usr/share/java/netty-common.jar
compile -cp "$path" "$ROOT"/tests/leaks/programs/UnreleasedBuffers.java
for unsafe in false true; do
  run=(-cp "$path" --add-opens=java.base/java.nio=ALL-UNNAMED "-Dio.netty.tryReflectionSetAccessible=$unsafe" UnreleasedBuffers)
  expect_status 0 "$TENURE" leaks --fail-on-leak "${run[@]}"
  expect_status 1 "$TENURE" leaks --fail-on-leak --json leaky.json "${run[@]}" leak
  jq -e '.leaks | length == 1 and (.[0] | .kind == "native" and .site == "UnreleasedBuffers.handle" and .native_bytes >= 1e8
    and any(.chain[]; startswith("io.netty.buffer.")))' leaky.json > /dev/null || fail "$(cat out)"
done
