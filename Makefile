# Builds and tests Tenure. Sources and tests are found by their names, so a new file needs no rule here; a folder with
# targets of its own has a rules.mk. docs/contributing.md describes the targets.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

find = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -name '$2')))
only = $(if $(ONLY),$(foreach path,$1,$(if $(strip $(foreach word,$(ONLY),$(findstring $(word),$(path)))),$(path))),$1)
quoted = '$(subst ','\'',$1)'
VERSION := $(shell sed -n 's/.*TENURE_VERSION "\(.*\)"/\1/p' vm/base/version.h)

# The JDK to build and test with: that of JAVA_HOME or the PATH, or the installed one of `make RELEASE=25`.
FOUND_JDK := $(shell vm/packaging/find-jdk $(RELEASE))
override RELEASE := $(or $(firstword $(FOUND_JDK)),$(RELEASE))
JDK := $(word 2,$(FOUND_JDK))
export CLASSES := build/classes/$(RELEASE)

# Variants. Each has a build folder of its own; all but release run the ASSERTs.

VARIANT ?= release
FLAGS_release := -O2 -DNDEBUG
FLAGS_debug := -Og -DTENURE_NO_TAIL_CALLS
FLAGS_asan := -O1 -DTENURE_NO_TAIL_CALLS -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
FLAGS_tsan := -O1 -DTENURE_NO_TAIL_CALLS -fsanitize=thread -Wno-tsan
FLAGS_fuzz := $(FLAGS_asan) -fsanitize=fuzzer-no-link
$(if $(FLAGS_$(VARIANT)),,$(error VARIANT must be release, debug, asan, tsan or fuzz))
BUILD ?= build$(if $(filter-out release,$(VARIANT)),/$(VARIANT))

IS_X86 := $(filter x86_64-%,$(shell $(CC) -dumpmachine 2> /dev/null))
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla -Wno-c2x-extensions # An unused parameter has no name.
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -I. -I$(BUILD)/generated -isystem $(JDK)/include -isystem $(JDK)/include/linux
CODE := -g -pthread -fPIC -fvisibility=hidden -ftls-model=initial-exec -fno-strict-aliasing -ffp-contract=off \
  -fno-math-errno -fsigned-char -ffunction-sections -fdata-sections $(if $(IS_X86),-mpopcnt) $(FLAGS_$(VARIANT))
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CODE) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CODE) $(CFLAGS) -Wl,--gc-sections,--as-needed,-z,relro,-z,noexecstack $(LDFLAGS)
LIBRARIES := -ljansson -lffi -ldl -lm

# Prints one short line for a step, or with V=1 the whole command.
step = $(if $(V),,@printf '%-7s %s\n' $1 $@;) mkdir -p $(@D);

# The product.

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call find,$1,*.c))
GC_OBJECTS := $(call objects,gc)
JFR_OBJECTS := $(call objects,jfr)
PROFILER_OBJECTS := $(call objects,profiler)
COMMAND_OBJECTS := $(call objects,vm/cli profiler/dumps profiler/views)
FOREIGN_OBJECTS := $(if $(IS_X86),,$(call objects,vm/compiler)) # It has one back end.
VM_OBJECTS := $(filter-out $(COMMAND_OBJECTS) $(FOREIGN_OBJECTS),$(call objects,vm))
JVM_OBJECTS := $(filter-out $(COMMAND_OBJECTS),$(VM_OBJECTS) $(PROFILER_OBJECTS) $(JFR_OBJECTS) $(GC_OBJECTS))

# Each layer as archives, its own first, for the programs that take only what they use.
GC_LAYER := $(BUILD)/obj/gc.a
JFR_LAYER := $(BUILD)/obj/jfr.a $(GC_LAYER)
PROFILER_LAYER := $(BUILD)/obj/profiler.a $(JFR_LAYER)
VM_LAYER := $(VM_OBJECTS) $(PROFILER_LAYER) # Nothing names a table of builtins, so an archive would drop it.

TENURE := $(BUILD)/bin/tenure
LIBJVM := $(BUILD)/lib/tenure/libjvm.so
LAUNCHER := $(BUILD)/lib/tenure/launcher.so

.PHONY: all clean demo
# All that is installed, so that `sudo make install` leaves no files of root's here.
all: $(TENURE) $(LIBJVM) $(LAUNCHER) library

# The targets that install what they need then start a new make, which finds the new JDK and uses every core.
require = JDK='$(JDK)' RELEASE=$(RELEASE) CC='$(CC)' vm/packaging/require
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

demo:
	@$(require) --install build
	@$(MAKE) $(PARALLEL) run-demo

$(if $(JDK),,.PHONY: build/.ready) # Even in a tree that has been built, the lack of a JDK is named.
build/.ready:
	@$(require) build && mkdir -p build && touch $@

clean:
	rm -rf build

$(TENURE): $(COMMAND_OBJECTS) $(BUILD)/obj/vm/base/java_home.o $(PROFILER_LAYER)
	$(call step,LINK) $(LINK) -o $@ $^ $(LIBRARIES)

# The sanitizers' runtime is in the command, so only the plain variants can insist that every symbol is defined.
$(LIBJVM): $(JVM_OBJECTS) vm/libjvm.map
	$(call step,LINK) $(LINK) -shared -Wl,-soname,libjvm.so,--version-script,vm/libjvm.map \
	  $(if $(filter release debug,$(VARIANT)),-z defs) -o $@ $(JVM_OBJECTS) $(LIBRARIES)

# It is loaded into other programs, so no variant gives it a sanitizer.
$(LAUNCHER): vm/cli/vm_choice.c vm/cli/vm_choice.h | build/.ready
	$(call step,LINK) $(CC) $(LANGUAGE) $(WARNINGS) -O2 -fPIC -fvisibility=hidden $(CFLAGS) $(LDFLAGS) -shared -o $@ $< -ldl

$(BUILD)/obj/gc.a: $(GC_OBJECTS)
$(BUILD)/obj/jfr.a: $(JFR_OBJECTS)
$(BUILD)/obj/profiler.a: $(PROFILER_OBJECTS)
$(BUILD)/obj/%.a:
	$(call step,AR) rm -f $@; $(AR) rcsT $@ $^

# Instruction handlers end in a jump to the next one, and these two protections would cost each a prologue.
$(BUILD)/obj/vm/interpreter/%.o: CODE += -fno-stack-protector -fcf-protection=none

# glibc's obstack macros align a pointer by its distance from null.
$(BUILD)/obj/vm/translator/%.o: CODE += -fno-sanitize=pointer-overflow

# A page's style sheet or script becomes the bytes of an array: `{` #include "its/path.css.inc" `, 0}`.
ASSETS := $(foreach kind,css js html,$(patsubst %,$(BUILD)/generated/%.inc,$(call find,profiler,*.$(kind))))
$(BUILD)/generated/%.inc: %
	$(call step,EMBED) od -An -v -tu1 $< | sed 's/[0-9]\+/&,/g; $$s/,$$//' > $@

$(BUILD)/obj/%.o: %.c | build/.ready $(ASSETS)
	$(call step,CC) $(COMPILE) -c -o $@ $<

# Installing and packaging. The command finds the VM by its own location, so both go under one prefix.

PREFIX ?= /usr/local
INSTALLED := bin/tenure lib/tenure/libjvm.so lib/tenure/launcher.so share/man/man1/tenure.1

.PHONY: install uninstall dist deb
install: all install-gc
	install -D $(TENURE) "$(DESTDIR)$(PREFIX)/bin/tenure"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib/tenure" $(LIBJVM) $(LAUNCHER)
	install -D -m 644 docs/tenure.1 "$(DESTDIR)$(PREFIX)/share/man/man1/tenure.1"

uninstall: uninstall-gc
	rm -f $(foreach file,$(INSTALLED),"$(DESTDIR)$(PREFIX)/$(file)")
	rmdir "$(DESTDIR)$(PREFIX)/lib/tenure" 2> /dev/null || true

dist:
	mkdir -p $(BUILD)
	tar -czf $(BUILD)/tenure-$(VERSION).tar.gz --transform 's,^,tenure-$(VERSION)/,' --sort=name --owner=0 --group=0 \
	  .ci .clang-format .clang-tidy .gitignore CHANGELOG.md LICENSE Makefile README.md bench docs gc jfr profiler tests vm

deb:
	@$(require) --install build deb
	rm -rf $(BUILD)/deb
	$(MAKE) $(PARALLEL) install DESTDIR=$(BUILD)/deb/debian/tenure PREFIX=/usr
	vm/packaging/build-deb $(BUILD)/deb $(VERSION)

include $(call find,bench docs gc tests vm,rules.mk)
-include $(call find,$(BUILD)/obj,*.d)
