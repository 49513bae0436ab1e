# `make demo` runs the manual's examples.

EXAMPLES := $(CLASSES)/docs/examples

.PHONY: run-demo
run-demo: all $(EXAMPLES)/.compiled
	@PATH=$(call quoted,$(abspath $(BUILD))/bin):"$$PATH" CLASSPATH=$(EXAMPLES) docs/examples/demo.sh
