# The collector as a C library. `make library` lays out $(BUILD)/library as it is installed: an archive and a shared
# library, which also hold the recorder and the leak finder, their headers, and pkg-config files that find them from
# their own place.
#
# Every symbol that does not begin with gc_ is given the prefix tenure_. Source code keeps the short names, because each
# installed header begins by telling the compiler the symbols of those that it mentions.

# Workers fetch a line for writing before they claim an object in it. Processors that lack the instruction ignore it.
$(BUILD)/obj/gc/%.o: CODE += $(if $(IS_X86),-mprfchw)

OBJCOPY ?= objcopy
LIBRARY := $(BUILD)/library
LIBRARY_OBJECTS := $(filter-out $(COMMAND_OBJECTS),$(GC_OBJECTS) $(JFR_OBJECTS) $(PROFILER_OBJECTS))
LIBRARY_NAMES := $(BUILD)/obj/library.names
SONAME := libtenure-gc.so.$(basename $(VERSION))
LIBRARY_HEADERS := $(patsubst %,gc/%.h,barrier copy_failure figures gc hooks inspect machine mark_word mutator pin type \
  value variables) \
  $(filter-out profiler/dumps/% profiler/views/%,$(call find,gc/base jfr profiler,*.h) $(call find,gc/base jfr profiler,*.def))
LIBRARY_FILES := lib/libtenure-gc.a lib/$(SONAME) lib/pkgconfig/tenure-gc.pc lib/pkgconfig/tenure-gc-shared.pc
LIBRARY_LINK := lib/libtenure-gc.so

# The JVM's version script hides them again.
$(LIBRARY_OBJECTS): CODE += -fvisibility=default -fno-semantic-interposition

.PHONY: library install-gc uninstall-gc soak-gc
library: $(addprefix $(LIBRARY)/,$(LIBRARY_FILES) $(LIBRARY_LINK) $(LIBRARY_HEADERS:%=include/tenure/%))
test-scripts test-programs: library

# Objects that were compiled by other rules may hide their symbols.
$(LIBRARY_OBJECTS): gc/rules.mk

$(LIBRARY_NAMES): $(LIBRARY_OBJECTS)
	@nm -g --defined-only $^ | awk 'NF == 3 && $$3 !~ /^(gc)?_/ { print $$3 }' | sort -u > $@

$(LIBRARY)/lib/libtenure-gc.a: $(LIBRARY_OBJECTS) $(LIBRARY_NAMES)
	$(call step,AR) rm -f $@; $(AR) qcs $@ $(LIBRARY_OBJECTS)
	@$(OBJCOPY) $$(sed 's/.*/--redefine-sym &=tenure_&/' $(LIBRARY_NAMES)) $@

$(LIBRARY)/lib/$(SONAME): $(LIBRARY)/lib/libtenure-gc.a
	$(call step,LINK) $(LINK) -shared -Wl,-soname,$(SONAME),-Bsymbolic-functions $(if $(filter release,$(VARIANT)),-z defs) \
	  -o $@ -Wl,--whole-archive $< -Wl,--no-whole-archive -lm

$(LIBRARY)/$(LIBRARY_LINK): $(LIBRARY)/lib/$(SONAME)
	@ln -sf $(SONAME) $@

# Without -fPIC a program gets its own copy of the shared library's large, sparse tables, and they all take memory.
$(LIBRARY)/lib/pkgconfig/tenure-gc.pc: WAY := s/@CODE@//; s/@LIBRARY@/-l:libtenure-gc.a/
$(LIBRARY)/lib/pkgconfig/tenure-gc-shared.pc: WAY := s/@CODE@/ -fPIC/; s|@LIBRARY@|-ltenure-gc -Wl,-rpath,$${prefix}/lib|
$(LIBRARY)/lib/pkgconfig/%.pc: gc/tenure-gc.pc.in vm/base/version.h
	$(call step,SED) sed 's/@VERSION@/$(VERSION)/; $(WAY)' $< > $@

$(LIBRARY)/include/tenure/%.h: %.h $(LIBRARY_NAMES)
	@mkdir -p $(@D); { grep -owFf $(LIBRARY_NAMES) $< | sort -u | sed 's/.*/#pragma redefine_extname & tenure_&/'; \
	  printf '#ifdef __cplusplus\nextern "C" {\n#endif\n'; cat $<; printf '#ifdef __cplusplus\n}\n#endif\n'; } > $@

$(LIBRARY)/include/tenure/%.def: %.def
	@install -D -m 644 $< $@

install-gc: library
	@for file in $(LIBRARY_FILES) $(LIBRARY_HEADERS:%=include/tenure/%); do \
	  install -D -m 644 $(LIBRARY)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done
	@ln -sf $(SONAME) "$(DESTDIR)$(PREFIX)/$(LIBRARY_LINK)"

uninstall-gc:
	rm -rf $(foreach path,$(LIBRARY_FILES) $(LIBRARY_LINK) include/tenure,"$(DESTDIR)$(PREFIX)/$(path)")

# The property test at length, with new seeds each time: first with the ASSERTs on, then under ThreadSanitizer.
soak-gc:
	@$(MAKE) $(PARALLEL) VARIANT=debug build/debug/tests/gc/property_test
	@$(MAKE) $(PARALLEL) VARIANT=tsan build/tsan/tests/gc/property_test
	SEED=$$(date +%s) SEEDS=300 STEPS=50000 build/debug/tests/gc/property_test
	SEED=$$(date +%s) SEEDS=60 build/tsan/tests/gc/property_test
