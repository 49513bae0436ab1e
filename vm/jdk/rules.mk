# boot-RELEASE.list, which head_start.c reads: the methods that an empty program calls from System.initPhase1 on, in
# order. A second run adds those that open a jar. A seed keeps the helper itself out of both. A release that is not
# installed gets the list of the JDK that the build uses, which is right for the most part. The first method of over
# a thousand instructions comes before all others: the main thread would catch up with the helper there.

BOOT_LISTS := $(patsubst %,$(BUILD)/lib/tenure/boot-%.list,$(shell grep -Po '^RELEASE.\K[0-9]+' vm/base/releases.def))
EMPTY := $(BUILD)/generated/empty
list_translations = $(EMULATOR) $(TENURE) -XX:StressSeed=1 -XX:+PrintTranslation
methods_of = sed -nE 's/^translation 0 of (.*\..*)\.(.*)(\(.*): $1.*/\1 \2 \3/; T; y,.,/,; p' $(EMPTY)-$*.log

all: $(BOOT_LISTS)

$(EMPTY).jar: | build/.ready
	$(call step,JAR) export LC_ALL=C.UTF-8; mkdir -p $(EMPTY) && \
	  echo 'class Empty { public static void main(String[] arguments) {} }' > $(EMPTY)/Empty.java && \
	  '$(JDK)/bin/javac' --release 17 $(EMPTY)/Empty.java && '$(JDK)/bin/jar' cfe $@ Empty -C $(EMPTY) Empty.class

$(BUILD)/lib/tenure/boot-%.list: $(EMPTY).jar $(TENURE) $(LIBJVM)
	$(call step,LIST) export LC_ALL=C.UTF-8 JAVA_HOME='$(or $(word 2,$(shell vm/packaging/find-jdk $*)),$(JDK))'; \
	  $(list_translations) -cp $(EMPTY) Empty > $(EMPTY)-$*.log && $(list_translations) -jar $(EMPTY).jar >> $(EMPTY)-$*.log
	@{ $(call methods_of,[0-9]{4}) | head -n 1; \
	  $(call methods_of,) | awk '/ initPhase1 / && runs++ { print "" } !seen[$$0]++ && runs'; } > $@

.PHONY: install-boot-lists uninstall-boot-lists
install: install-boot-lists
uninstall: uninstall-boot-lists

install-boot-lists: $(BOOT_LISTS)
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib/tenure" $^

uninstall-boot-lists:
	rm -f "$(DESTDIR)$(PREFIX)"/lib/tenure/boot-*.list
