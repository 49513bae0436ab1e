# `make fuzz` runs each tests/fuzz/NAME_fuzz.c under libFuzzer, AddressSanitizer and UBSan, for FUZZ_SECONDS each.
# NAME_seeds.sh, run like a script test, fills its folder with the first inputs. The corpus and any finding stay in
# build/fuzz/NAME, and the fuzzer given a finding's path replays it.

FUZZ_SECONDS ?= 60
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,%,$(call only,$(call find,tests/fuzz,*_fuzz.c)))

.PHONY: fuzz
fuzz:
	@$(require) --install build fuzz
	@$(MAKE) $(PARALLEL) $(FUZZERS:%=build/fuzz/%/.seeded)
	@$(MAKE) $(PARALLEL) VARIANT=fuzz CC=clang $(FUZZERS:%=run-fuzzer-%)

build/fuzz/%/.seeded: tests/fuzz/%_seeds.sh | all
	$(call step,SEED) mkdir -p $(@D)/corpus && cd $(@D)/corpus && $(TEST_ENVIRONMENT) ROOT='$(CURDIR)' \
	  TENURE='$(abspath $(TENURE))' bash -euo pipefail -c '. "$$ROOT/tests/script-helpers.sh"; . "$$ROOT/$<"' && touch ../.seeded

# A class outlives the input that defined it, so leaks are looked for once, at exit.
run-fuzzer-%: $(BUILD)/%/fuzzer
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -detect_leaks=0 -verbosity=0 \
	  -print_final_stats=1 -artifact_prefix=$(<D)/ $(<D)/corpus

# A fuzzer holds the whole VM and answers to its library's name, so one that needs the JDK can call JNI_CreateJavaVM.
$(BUILD)/%/fuzzer: $(BUILD)/obj/tests/fuzz/%_fuzz.o $(JVM_OBJECTS) $(PROFILER_LAYER)
	$(call step,LINK) sed /local:/d vm/libjvm.map > $@.map && \
	  $(LINK) -fsanitize=fuzzer -rdynamic -Wl,-soname,libjvm.so,--version-script,$@.map -o $@ $^ $(LIBRARIES)
