# `make bench` measures the JVM beside its peers; ONLY names suites or programs. bench/run has the other settings.

BENCH_SUITES := kernels workloads unseen crypto programs servers warm startup pauses policy micro scale jcmd recordings dumps

.PHONY: bench bench-programs
bench:
	@$(require) --install build bench apps
	@$(MAKE) $(PARALLEL) bench-programs
	@JAVA_HOME='$(JDK)' bench/run $(ONLY)

bench-programs: all $(BENCH_SUITES:%=$(CLASSES)/bench/%/.compiled) $(BUILD)/bench/micro/libmicro.so

$(BUILD)/bench/micro/libmicro.so: $(BUILD)/obj/bench/micro/micro.o
	$(call step,LINK) $(LINK) -shared -o $@ $<
