# The collector as a C library. `make library` lays out $(BUILD)/library as it is installed: the archive, which also
# holds the recorder and the leak finder, its headers, and a pkg-config file that finds both from its own place.

# Workers fetch a line for writing before they claim an object in it. Processors that lack the instruction ignore it.
$(BUILD)/obj/gc/%.o: CODE += $(if $(filter x86_64,$(shell uname -m)),-mprfchw)

LIBRARY := $(BUILD)/library
LIBRARY_HEADERS := $(patsubst %,gc/%.h,barrier copy_failure figures gc hooks inspect machine mark_word mutator pin type) \
  $(filter-out profiler/dumps/% profiler/views/%,$(call find,gc/base jfr profiler,*.h) $(call find,jfr profiler,*.def))
LIBRARY_FILES := lib/libtenure-gc.a lib/pkgconfig/tenure-gc.pc $(LIBRARY_HEADERS:%=include/tenure/%)

.PHONY: library install-gc uninstall-gc soak-gc
library: $(LIBRARY_FILES:%=$(LIBRARY)/%)
test-scripts test-programs: library

$(LIBRARY)/lib/libtenure-gc.a: $(filter-out $(COMMAND_OBJECTS),$(GC_OBJECTS) $(JFR_OBJECTS) $(PROFILER_OBJECTS))
	$(call step,AR) rm -f $@; $(AR) qcs $@ $^

$(LIBRARY)/lib/pkgconfig/tenure-gc.pc: gc/tenure-gc.pc.in vm/base/version.h
	$(call step,SED) sed 's/@VERSION@/$(VERSION)/' $< > $@

$(LIBRARY)/include/tenure/%: %
	@install -D -m 644 $< $@

install-gc: library
	@for file in $(LIBRARY_FILES); do install -D -m 644 $(LIBRARY)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done

uninstall-gc:
	rm -rf $(foreach path,lib/libtenure-gc.a lib/pkgconfig/tenure-gc.pc include/tenure,"$(DESTDIR)$(PREFIX)/$(path)")

# The property test at length, with new seeds each time: first with the ASSERTs on, then under ThreadSanitizer.
soak-gc:
	@$(MAKE) $(PARALLEL) VARIANT=debug build/debug/tests/gc/property_test
	@$(MAKE) $(PARALLEL) VARIANT=tsan build/tsan/tests/gc/property_test
	SEED=$$(date +%s) SEEDS=300 STEPS=50000 build/debug/tests/gc/property_test
	SEED=$$(date +%s) SEEDS=60 build/tsan/tests/gc/property_test
