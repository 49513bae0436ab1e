# Tenure works for an ordinary user when installed, when unpacked from its Debian package, and when built from its
# source archive, from folders with spaces and accents in their names, and with no locale.
unset LANG LC_ALL MAKEFLAGS MAKELEVEL CC BUILD
umask 022
compile "$ROOT"/docs/examples/{Hello,Shop}.java
chmod a+rx ..
as_user=()
((UID != 0)) || as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)

works() {
  expect_status 0 "${as_user[@]}" "$1" Hello
  expect_match out '^Hello, world$'
  expect_status 0 "${as_user[@]}" "$1" stress --runs 1 Hello
  expect_status 1 "${as_user[@]}" "$1" leaks --fail-on-leak Shop
  expect_match out listeners
}

make -s -C "$ROOT" dist
version=$(sed -n 's/.*TENURE_VERSION "\(.*\)"/\1/p' "$ROOT/vm/base/version.h")
mkdir 'códigos fuente'
tar -C 'códigos fuente' -xzf "$ROOT/build/tenure-$version.tar.gz"
source="códigos fuente/tenure-$version"

# Unoptimised, which is quickest, and by clang if it is here.
build() { make -s -C "$source" -j"$(nproc)" CC="$(command -v clang || echo cc)" VARIANT=debug CFLAGS='-O0 -g0 -Werror' "$@" > /dev/null; }
build
touch built
build install DESTDIR="$PWD/staged here" PREFIX=/opt/café
find "$source" -newer built > left # What `sudo make install` would leave to root.
expect_no_match left .
for file in bin/tenure lib/tenure/libjvm.so share/man/man1/tenure.1 lib/pkgconfig/tenure-gc.pc lib/libtenure-gc.so; do
  [[ -f "staged here/opt/café/$file" ]] || fail "$file was not installed"
done
cp -a 'staged here/opt/café' 'mon café'
build uninstall DESTDIR="$PWD/staged here" PREFIX=/opt/café
find 'staged here' ! -type d > left
expect_no_match left .
rm -r 'códigos fuente'
works 'mon café/bin/tenure'

make -s -C "$ROOT" deb > /dev/null
package=$ROOT/build/tenure_${version}_$(dpkg --print-architecture).deb
dpkg-deb --field "$package" Depends > depends
for name in libc6 libffi libjansson 'openjdk-17-jre-headless \| openjdk-21-jre-headless \| openjdk-25-jre-headless'; do expect_match depends "$name"; done
dpkg-deb --extract "$package" 'paquete extraído'
ln -s "$PWD/paquete extraído/usr/bin/tenure" link
works ./link
