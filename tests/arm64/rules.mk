# `make test-arm64` cross-builds in build/arm64, and runs the Criterion and Java tests there under qemu-user, on Debian's
# arm64 JDK 17. PAGE_KB=16 or 64 gives them larger pages, and ONLY and MODES select as usual.

ARM64_ROOT := $(abspath build/arm64/root)
ARM64_CPU := neoverse-n1
ARM64_PACKAGES := openjdk-17-jre-headless libc6-dev libffi-dev libjansson-dev libssl-dev zlib1g-dev libcriterion-dev
ARM64_MAKE = $(MAKE) RELEASE=17 BUILD=build/arm64 CC='aarch64-linux-gnu-gcc --sysroot=$(ARM64_ROOT)' \
  BOOT_LISTS=build/arm64/lib/tenure/boot-17.list OBJCOPY=aarch64-linux-gnu-objcopy EMULATOR='$(ARM64_EMULATOR)'
ARM64_EMULATOR = env JAVA_HOME=$(ARM64_ROOT)/usr/lib/jvm/java-17-openjdk-arm64 PAGE_KB=$(or $(PAGE_KB),4) \
  qemu-aarch64 -cpu $(ARM64_CPU) -L $(ARM64_ROOT) -E LD_PRELOAD=$(ARM64_ROOT)/kernel.so

.PHONY: test-arm64
test-arm64:
	@JDK='$(word 2,$(shell vm/packaging/find-jdk 17))' RELEASE=17 vm/packaging/require --install build test arm64
	@$(MAKE) build/arm64/root/kernel.so
	@$(ARM64_MAKE) $(PARALLEL) test-programs
	@$(ARM64_MAKE) -j1 -k MODES='$(or $(MODES),default)' test-unit test-java

build/arm64/root/.unpacked:
	tests/arm64/unpack '$(ARM64_ROOT)' $(ARM64_PACKAGES) && touch $@

build/arm64/root/kernel.so: tests/arm64/kernel.c build/arm64/root/.unpacked
	$(call step,LINK) aarch64-linux-gnu-gcc -D_GNU_SOURCE $(WARNINGS) -O2 -fPIC -shared \
	  -DROOT='"$(ARM64_ROOT)"' -DCPU='"$(ARM64_CPU)"' -o $@ $<
