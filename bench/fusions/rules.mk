# `make fusions` traces the benchmarks on an interpreter without fusions, and chooses vm/interpreter/fusions.def anew.

FUSION_COUNT := 900
TRACED := $(wildcard bench/workloads/*.java bench/programs/*.java bench/pauses/*.java)
TRACES := $(TRACED:bench/%.java=build/trace/%.txt)

build/trace/obj/vm/interpreter/interpreter.o: CPPFLAGS += -DTENURE_NO_TAIL_CALLS -include bench/fusions/trace.h

.PHONY: fusions tracing-vm
tracing-vm: bench-programs
	@$(MAKE) BUILD=build/trace all

build/trace/%.txt: tracing-vm
	$(call step,TRACE) rm -f $@; TRACE_FILE=$@ build/trace/bin/tenure \
	  $$(. bench/program.sh; program_arguments bench/$*.java) > /dev/null

fusions: $(TRACES)
	$(JDK)/bin/java bench/fusions/Choose.java $(FUSION_COUNT) $^ > build/trace/fusions.def
	cp build/trace/fusions.def vm/interpreter/fusions.def
