# boot.list, which head_start.c reads: the methods that an empty program calls from System.initPhase1 on, in order.
# A second run adds those that open a jar. A seed keeps the helper itself out of both.

BOOT_LIST := $(BUILD)/lib/tenure/boot.list
EMPTY := $(BUILD)/generated/empty
list_translations = $(TENURE) -XX:StressSeed=1 -XX:+PrintTranslation

all: $(BOOT_LIST)

$(EMPTY).jar: | build/.ready
	$(call step,JAR) export LC_ALL=C.UTF-8; mkdir -p $(EMPTY) && \
	  echo 'class Empty { public static void main(String[] arguments) {} }' > $(EMPTY)/Empty.java && \
	  '$(JDK)/bin/javac' $(EMPTY)/Empty.java && '$(JDK)/bin/jar' cfe $@ Empty -C $(EMPTY) Empty.class

$(BOOT_LIST): $(EMPTY).jar $(TENURE) $(LIBJVM)
	$(call step,LIST) export LC_ALL=C.UTF-8 JAVA_HOME='$(JDK)'; $(list_translations) -cp $(EMPTY) Empty > $(EMPTY).log && \
	  $(list_translations) -jar $(EMPTY).jar >> $(EMPTY).log
	@sed -nE 's/^translation 0 of (.*\..*)\.(.*)(\(.*):.*/\1 \2 \3/; T; y,.,/,; p' $(EMPTY).log | \
	  awk '/ initPhase1 / && runs++ { print "" } !seen[$$0]++ && runs' > $@

.PHONY: install-boot-list uninstall-boot-list
install: install-boot-list
uninstall: uninstall-boot-list

install-boot-list: $(BOOT_LIST)
	install -D -m 644 $< "$(DESTDIR)$(PREFIX)/lib/tenure/boot.list"

uninstall-boot-list:
	rm -f "$(DESTDIR)$(PREFIX)/lib/tenure/boot.list"
