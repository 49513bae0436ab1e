# The kinds of test, each found by its name:
#
#   tests/LAYER/**/NAME_test.c   a Criterion program, linked with that layer and the other C files of tests/LAYER
#   tests/java/**/Name.java      a Java program with its expected output; a NAME.c beside it becomes libNAME.so
#   tests/**/NAME_test.sh        a script, run by tests/run-scripts
#   tests/**/NAME_app.sh         the same, but for `make test-apps`
#
# ONLY='WORD...' keeps the tests that have one of the words in their path.

test_support = $(filter-out %_test.o,$(call objects,tests/$1))

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call only,$(call find,tests,*_test.c)))
SCRIPT_TESTS := $(call only,$(call find,tests,*_test.sh))
# A Java file that says `// since: 21` or `// until: 21` does not exist for the other releases.
OF_OTHER_RELEASES := $(shell grep -rE --include='*.java' '^// (since|until): ' bench tests | \
  awk -F '[: ]+' '$$3 == "since" ? $$4 > "$(RELEASE)" + 0 : $$4 < "$(RELEASE)" + 0 { print $$1 }')
JAVA_TESTS := $(filter-out $(OF_OTHER_RELEASES),$(call only,$(call find,tests/java,*.java)))
JAVA_TEST_FOLDERS := $(patsubst tests/java/%/,%,$(sort $(dir $(JAVA_TESTS))))
JNI_LIBRARIES := $(foreach source,$(call find,$(JAVA_TEST_FOLDERS:%=tests/java/%),*.c),\
  $(BUILD)/$(dir $(source))lib$(basename $(notdir $(source))).so)
TEST_ENVIRONMENT = LC_ALL=C.UTF-8 BUILD=$(call quoted,$(abspath $(BUILD))) \
  VARIANT=$(VARIANT) JDK='$(JDK)' JAVA_HOME='$(JDK)' RELEASE=$(RELEASE) CC='$(CC) $(FLAGS_$(VARIANT))'

.PHONY: test test-sanitizers test-threads test-programs test-unit test-java test-scripts
test:
	@$(require) --install build test
	@$(MAKE) $(PARALLEL) test-programs
	@$(MAKE) -j1 -k test-unit test-java test-scripts

# With the ASSERTs on, under AddressSanitizer and UBSan.
test-sanitizers:
	@$(require) --install build test
	@$(MAKE) $(PARALLEL) VARIANT=asan test-programs
	@$(MAKE) -j1 -k VARIANT=asan MODES='default eager' test-unit test-java

# Under ThreadSanitizer, where Criterion cannot start.
THREADED_TESTS = $(shell grep -lE 'new Thread|Executors' $(JAVA_TESTS) /dev/null)
test-threads:
	@$(require) --install build test
	@$(MAKE) $(PARALLEL) VARIANT=tsan JAVA_TESTS='$(THREADED_TESTS)' MODES=default build/tsan/tests/gc/property_test test-java
	SEEDS=2 build/tsan/tests/gc/property_test

# For a further release of the JDK, after all else has passed on one.
RELEASE_SCRIPTS = $(sort $(shell grep -l RELEASE $(SCRIPT_TESTS)) \
  $(filter tests/vm/jdk/% %/attach_test.sh %/recording_test.sh %/options_test.sh,$(SCRIPT_TESTS)))
.PHONY: test-release
test-release:
	@$(require) --install build test apps
	@$(MAKE) $(PARALLEL) test-programs
	@$(MAKE) -j1 -k ONLY=tests/vm/jdk/ test-unit
	@$(MAKE) -j1 -k MODES='default eager' SCRIPT_TESTS='$(RELEASE_SCRIPTS)' test-java test-scripts
	@$(MAKE) $(PARALLEL) ONLY=tests/apps/programs run-apps
	@$(MAKE) $(PARALLEL) VARIANT=asan MODES=default ONLY=tests/java/since test-java

JAVA_TEST_PROGRAMS := $(JAVA_TEST_FOLDERS:%=$(CLASSES)/tests/java/%/.compiled) $(JNI_LIBRARIES)
test-programs: all $(UNIT_TESTS) $(JAVA_TEST_PROGRAMS)

test-unit: $(UNIT_TESTS) | all
	@failed=0; for test in $^; do echo $$test; $(TEST_ENVIRONMENT) $(EMULATOR) $$test --timeout 300 || failed=1; done; exit $$failed

test-java: all $(JAVA_TEST_PROGRAMS)
	@$(if $(JAVA_TESTS),$(TEST_ENVIRONMENT) MODES='$(MODES)' tests/run-java $(JAVA_TESTS))

test-scripts: all
	@$(TEST_ENVIRONMENT) tests/run-scripts $(SCRIPT_TESTS)

# Real software, installation and packages: slower, and with more to install.
.PHONY: test-apps run-apps
test-apps:
	@$(require) --install build test apps deb
	@$(MAKE) $(PARALLEL) run-apps

run-apps: all $(CLASSES)/bench/programs/.compiled $(CLASSES)/tests/apps/.compiled
	@$(TEST_ENVIRONMENT) tests/run-scripts $(call only,$(call find,tests,*_app.sh))

# Criterion finds its tests by section name, so the linker must not discard those sections as unused.
CRITERION := -lcriterion -u __start_cr_tst -u __start_cr_sts
define unit_test_rule
$$(BUILD)/obj/tests/$1.a: $$(call test_support,$1)
$$(BUILD)/tests/$1/%_test: $$(BUILD)/obj/tests/$1/%_test.o $$(BUILD)/obj/tests/$1.a $2
	$$(call step,LINK) $$(LINK) -o $$@ $$^ $$(CRITERION) $$(LIBRARIES)
endef
$(eval $(call unit_test_rule,gc,$(GC_LAYER)))
$(eval $(call unit_test_rule,jfr,$(JFR_LAYER)))
$(eval $(call unit_test_rule,profiler,$(PROFILER_LAYER)))
$(eval $(call unit_test_rule,vm,$(VM_LAYER)))
$(BUILD)/tests/vm/cli/comparison_test: $(BUILD)/obj/vm/cli/comparison.o
$(BUILD)/tests/vm/cli/shrink_test: $(BUILD)/obj/vm/cli/shrink.o

.SECONDEXPANSION:

# The Java files of a folder are compiled together, once for all variants, with the jars of their `// jars:` comments
# and the exports and previews of their `// options:` comments. Without the locale, javac fails in a checkout with
# accents in its path.
jars = $(subst $() ,:,$(patsubst %,/usr/share/java/%.jar,$(sort $(shell sed -n 's,^// jars: ,,p' $1))) $(@D))
exports = $(sort $(filter --add-exports=%,$(shell sed -n 's,^// options: ,,p' $1)))
preview = $(if $(shell grep -l '^// options: .*--enable-preview' $1),--enable-preview -source $(RELEASE))
$(CLASSES)/%/.compiled: $$(filter-out $(OF_OTHER_RELEASES),$$(wildcard $$*/*.java)) | build/.ready
	$(call step,JAVAC) rm -rf $(@D)/*; LC_ALL=C.UTF-8 $(JDK)/bin/javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -g \
	  -encoding UTF-8 -proc:none -nowarn -Xlint:-removal -XDsuppressNotes -XDignore.symbol.file \
	  $(call exports,$^) $(call preview,$^) -cp '$(call jars,$^)' -d $(@D) $^ && touch $@

jni_object = $(BUILD)/obj/tests/java/$(dir $1)$(patsubst lib%,%,$(notdir $1)).o
$(BUILD)/tests/java/%.so: $$(call jni_object,$$*)
	$(call step,LINK) $(LINK) -shared -o $@ $<

# Lint. A stamp for each file lets make run the checks side by side, and again only for what changed.

C_SOURCES := $(call find,bench docs gc jfr profiler tests vm,*.c)
C_HEADERS := $(call find,bench docs gc jfr profiler tests vm,*.h)

.PHONY: lint lint-format lint-includes lint-scripts lint-warnings lint-tidy
lint:
	@$(require) --install build test lint
	@$(MAKE) $(PARALLEL) -k lint-format lint-includes lint-scripts lint-warnings lint-tidy

lint-includes:
	@tests/check-includes

lint-scripts:
	@shellcheck --severity=warning .ci/* vm/packaging/* bench/run tests/arm64/unpack tests/check-includes tests/run-* tests/soak/run
	@shellcheck --severity=warning --shell=bash $(call find,bench docs tests,*.sh)

# Many of gcc's warnings need its optimiser, so this is a whole build. clang's come with clang-tidy.
lint-warnings:
	@$(MAKE) BUILD=build/lint CFLAGS='-Werror -g0' all

lint-format:
	@clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)

lint-tidy: $(patsubst %.c,$(BUILD)/obj/%.tidy,$(call only,$(C_SOURCES)))

# The analyser's budget for each function is a tenth of its default, which keeps the whole run to minutes.
$(BUILD)/obj/%.tidy: %.c .clang-tidy | $(ASSETS)
	$(call step,TIDY) $(CC) $(LANGUAGE) -MM -MP -MT $@ -MF $@.d $< && clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) \
	  -Werror -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=20000 && touch $@
