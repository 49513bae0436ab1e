// Which classes have their assertions enabled, by the options -ea, -da, -esa and -dsa.
//
// The JDK asks the VM until a program sets a status on a class loader; then it takes all the directives and decides for
// itself. A directive for a class beats one for its package, which beats one for an outer package, and so on to the
// default. Among equals the last wins.
#include "gc/base/memory.h"
#include "vm/base/options.h"
#include "vm/jni/entry.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/loading/loader.h"

typedef enum { FOR_NOTHING, FOR_SYSTEM, FOR_USER, FOR_PACKAGE, FOR_CLASS } Reach;

typedef struct {
  Reach reach;
  bool enables;
  Symbol name; // With dots; empty for the unnamed package.
} Directive;

static Directive parse_directive(const char *option) {
  Symbol word = {option, (uint32_t)strcspn(option, ":")};
  Directive directive = {.enables = symbol_starts_with(word, "-e")};
  if (symbol_is(word, "-esa") || symbol_is(word, "-enablesystemassertions") || symbol_is(word, "-dsa") ||
      symbol_is(word, "-disablesystemassertions"))
    directive.reach = FOR_SYSTEM;
  else if (symbol_is(word, "-ea") || symbol_is(word, "-enableassertions") || symbol_is(word, "-da") ||
           symbol_is(word, "-disableassertions"))
    directive.reach = FOR_USER;
  if (directive.reach == FOR_USER && option[word.length] == ':') {
    directive.name = symbol_of(option + word.length + 1);
    bool is_package = directive.name.length >= 3 && strcmp(option + strlen(option) - 3, "...") == 0;
    directive.name.length -= is_package ? 3 : 0;
    directive.reach = is_package ? FOR_PACKAGE : FOR_CLASS;
  }
  return directive;
}

// How closely a directive fits a class: higher is closer, and 0 is not at all.
static uint32_t fit(Directive directive, const Class *class) {
  const char *name = class->binary_name;
  uint32_t length = directive.name.length;
  switch (directive.reach) {
  case FOR_SYSTEM: return class->loader == &boot_loader;
  case FOR_USER: return class->loader != &boot_loader;
  case FOR_CLASS: return symbol_is(directive.name, name) ? UINT32_MAX : 0;
  case FOR_PACKAGE:
    if (length == 0)
      return strchr(name, '.') ? 0 : 2;
    return strncmp(name, directive.name.bytes, length) == 0 && name[length] == '.' ? 2 + length : 0;
  default: return 0;
  }
}

JVM_EXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, jclass, jclass class) {
  JNI_ENTER(env);
  uint32_t closest = 1;
  bool enabled = false;
  for (size_t i = 0; i < options.arguments.count; i++) {
    Directive directive = parse_directive(options.arguments.items[i]);
    uint32_t closeness = fit(directive, jni_class(class));
    if (closeness >= closest) {
      closest = closeness;
      enabled = directive.enables;
    }
  }
  return enabled;
}

static bool list_directives(Thread *t, Reach reach, Handle out, JdkField names_field, JdkField enabled_field) {
  HANDLE_SCOPE(scope, t);
  AUTO_FREE Symbol *names = memory_allocate(options.arguments.count, sizeof *names);
  AUTO_FREE bool *enabled = memory_allocate(options.arguments.count, sizeof *enabled);
  uint32_t count = 0;
  for (size_t i = 0; i < options.arguments.count; i++) {
    Directive directive = parse_directive(options.arguments.items[i]);
    if (directive.reach == FOR_USER)
      field_set_boolean(out, JDK_DIRECTIVES_DEFAULT, directive.enables);
    names[count] = directive.name;
    enabled[count] = directive.enables;
    count += directive.reach == reach;
  }
  Handle array = handle_new(&scope);
  TRY(array_of_symbols(t, names, count, array));
  field_set_reference(out, names_field, array);
  TRY(array_new_primitive(t, TYPE_BOOLEAN, (int32_t)count, array));
  memcpy(gc_array_elements(handle_get(array)), enabled, count);
  field_set_reference(out, enabled_field, array);
  return true;
}

JVM_EXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, jclass) {
  JNI_ENTER(env);
  return JNI_MAKE(jdk_object_new(t, JDK_DIRECTIVES, out) &&
                  list_directives(t, FOR_CLASS, out, JDK_DIRECTIVES_CLASSES, JDK_DIRECTIVES_CLASS_ENABLED) &&
                  list_directives(t, FOR_PACKAGE, out, JDK_DIRECTIVES_PACKAGES, JDK_DIRECTIVES_PACKAGE_ENABLED));
}
