# The VM makes the most of its host's limits, and keeps within them.
compile "$ROOT/tests/java/process/Host.java"

# prints TEXT ARGUMENT...
prints() {
  expect_status 0 "$TENURE" "${@:2}"
  expect_match out "^$1$"
}

(ulimit -S -n 100 && ulimit -H -n 400 && prints 300 Host files 300 && prints '9[0-9]' -XX:-MaxFDLimit Host files 300)

# The default heap is half of a small memory and a quarter of a large one, with 125 MB in between.
prints 64 -XX:MaxRAM=128m Host heap
prints 125 -XX:MaxRAM=256m Host heap
prints 256 -XX:MaxRAM=1g Host heap
prints 100 -XX:MaxRAM=128m -Xms100m Host heap
prints 96 -XX:MaxRAM=128m -XX:MaxRAMPercentage=75 Host heap
prints 96 -XX:MaxRAM=128m -XX:MinRAMPercentage=75 Host heap
prints 32 -XX:MaxRAM=128m -XX:MinRAMFraction=4 Host heap
prints 256 -XX:MaxRAM=1g -XX:MinRAMPercentage=75 Host heap
prints 512 -XX:MaxRAM=1g -XX:+AggressiveHeap Host heap
prints 100 -XX:MaxRAM=1g -XX:ErgoHeapSizeLimit=100m Host heap

prints 1 Host confine "$(taskset -c -p $$ | grep -o '[0-9]*$')"
prints null -XX:-UseContainerSupport --add-exports java.base/jdk.internal.platform=ALL-UNNAMED Host container

[[ $VARIANT != *san ]] || exit 0 # A sanitizer cannot live under the next limits.

# Only the heap that is used counts as data. When no more is to be had, the program gets an error that it can handle.
(ulimit -d 1000000 && prints 4096 -Xmx4g Host heap && prints 100 Host threads 100)
(ulimit -d 300000 && for bytes in 1000 1000000; do prints '1[0-9]{2} 1[0-9]{2}' -Xmx4g Host fill $bytes; done)
(ulimit -v 2000000 && prints 150 Host threads 150)
