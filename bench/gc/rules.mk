# `make bench-gc` measures the collector alone beside Boehm's; ONLY names workloads.

.PHONY: bench-gc bench-gc-programs
bench-gc:
	@$(require) --install build bench
	@$(MAKE) $(PARALLEL) bench-gc-programs
	@bench/gc/run $(BUILD)/bench/gc $(ONLY)

bench-gc-programs: $(BUILD)/bench/gc/on_tenure $(BUILD)/bench/gc/on_boehm

# As any program would be built, not as part of a shared library.
$(BUILD)/obj/bench/gc/%.o: CODE += -fPIE

# Boehm's header is <gc/gc.h> too.
$(BUILD)/obj/bench/gc/on_boehm.o $(BUILD)/obj/bench/gc/on_boehm.tidy: LANGUAGE := $(patsubst -I.,-iquote .,$(LANGUAGE))

$(BUILD)/bench/gc/on_tenure: $(BUILD)/obj/bench/gc/on_tenure.o $(GC_LAYER)
	$(call step,LINK) $(LINK) -o $@ $^

$(BUILD)/bench/gc/on_boehm: $(BUILD)/obj/bench/gc/on_boehm.o
	$(call step,LINK) $(LINK) -o $@ $^ -lgc
