# `make soak` runs the collector's long property test, and then tests/soak/run for about SOAK_MINUTES.

SOAK_MINUTES ?= 30

.PHONY: soak soak-programs
soak:
	@$(require) --install build test apps
	@$(MAKE) $(PARALLEL) soak-programs
	@$(MAKE) soak-gc
	@$(TEST_ENVIRONMENT) tests/soak/run $$(($(SOAK_MINUTES) * 60))

soak-programs: all $(BUILD)/tests/soak/libsoak.so $(BUILD)/tests/soak/agent.jar \
  $(patsubst %,$(CLASSES)/%/.compiled,tests/soak tests/apps bench/programs $(JAVA_TEST_FOLDERS:%=tests/java/%))

$(BUILD)/tests/soak/libsoak.so: $(BUILD)/obj/tests/soak/soak.o
	$(call step,LINK) $(LINK) -shared -o $@ $<

$(BUILD)/tests/soak/agent.jar:
	$(call step,JAR) printf 'Premain-Class: Soak\nCan-Retransform-Classes: true\n' > $@.mf && $(JDK)/bin/jar cfm $@ $@.mf
