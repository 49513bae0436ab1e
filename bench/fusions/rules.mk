# `make fusions` traces the benchmarks on an interpreter without fusions, and chooses vm/interpreter/fusions.def anew.

FUSION_COUNT := 1500
TRACED := $(wildcard $(patsubst %,bench/%/*.java,kernels workloads programs pauses))

build/trace/obj/vm/interpreter/interpreter.o: CPPFLAGS += -DTENURE_NO_TAIL_CALLS -include bench/fusions/trace.h

.PHONY: fusions tracing-vm
tracing-vm: bench-programs
	@$(MAKE) BUILD=build/trace all

# A program with a `// each:` comment leaves a trace for each of its words.
build/trace/%.traced: tracing-vm
	$(call step,TRACE) . bench/program.sh; rm -f build/trace/$*-*.txt; \
	  for each in $$(sed -n 's,^// each: ,,p' bench/$*.java | grep . || echo all); do \
	    TRACE_FILE=build/trace/$*-$$each.txt build/trace/bin/tenure -Xint $$(program_arguments bench/$*.java) $${each%all} > /dev/null; \
	  done

fusions: $(TRACED:bench/%.java=build/trace/%.traced)
	$(JDK)/bin/java bench/fusions/Choose.java $(FUSION_COUNT) build/trace/*/*.txt > build/trace/fusions.def
	cp build/trace/fusions.def vm/interpreter/fusions.def
