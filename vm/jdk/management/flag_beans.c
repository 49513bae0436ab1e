// The natives behind HotSpotDiagnosticMXBean's options. The flags are Tenure's own -XX options, and those of HotSpot's
// that libraries ask for in order to size objects and buffers, with what holds here.
#include "vm/base/options.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/library/boxing.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"

typedef struct {
  const char *name; // As typed: "-XX:Name" or "-XX:Name=". Others are no flags.
  BasicType type;   // TYPE_REFERENCE for text, and TYPE_VOID for a list.
  Slot value;
  const char *alias; // Another option that sets it, or NULL.
} Flag;

#define FLAG_FLAG(given) TYPE_BOOLEAN, .value.i = (given)
#define FLAG_NUMBER(given) TYPE_LONG, .value.j = (int64_t)(given)
#define FLAG_SIZE FLAG_NUMBER
#define FLAG_PERCENT(given) TYPE_DOUBLE, .value.d = (given)
#define FLAG_TEXT(given) TYPE_REFERENCE, .value.bits = (uintptr_t)(given)
#define FLAG_LIST(given) TYPE_VOID, .value.bits = 0

enum { PREFIX_LENGTH = sizeof "-XX:" - 1 };

typedef LIST_OF(Flag) FlagList;

static _Atomic bool dump_flags_were_set;

static FlagList list_flags(void) {
  const Flag all[] = {
      {"-XX:MaxHeapSize=", FLAG_SIZE(gc_usage().max_bytes), "-Xmx"},
      {"-XX:InitialHeapSize=", FLAG_SIZE(gc_config()->initial_heap_bytes), "-Xms"},
      {"-XX:ThreadStackSize=", FLAG_SIZE(options.stack_bytes >> 10), "-Xss"},
      {"-XX:ObjectAlignmentInBytes=", FLAG_SIZE(8), NULL},
      {"-XX:UseCompressedOops", FLAG_FLAG(true), NULL},
      {"-XX:UseCompressedClassPointers", FLAG_FLAG(true), NULL},
      {"-XX:UseSerialGC", FLAG_FLAG(true), NULL}, // Whose names the beans have.
      {"-XX:UseParallelGC", FLAG_FLAG(false), NULL},
      {"-XX:UseG1GC", FLAG_FLAG(false), NULL},
      {"-XX:UseZGC", FLAG_FLAG(false), NULL},
      {"-XX:UseShenandoahGC", FLAG_FLAG(false), NULL},
#define OPTION(field, name, kind, ...) {name, FLAG_##kind(options.field), NULL},
#include "vm/base/options.def"
#undef OPTION
  };
  FlagList flags = {0};
  for (const Flag *flag = all; flag < all + sizeof all / sizeof *all; flag++)
    if (strncmp(flag->name, "-XX:", PREFIX_LENGTH) == 0 && flag->type != TYPE_VOID)
      LIST_ADD(&flags, *flag);
  return flags;
}

static Symbol name_of(const char *option) {
  option += PREFIX_LENGTH + (option[PREFIX_LENGTH] == '+' || option[PREFIX_LENGTH] == '-');
  return (Symbol){option, (uint32_t)strcspn(option, "=")};
}

static bool is_writeable(const Flag *flag) {
  return symbol_is(name_of(flag->name), "HeapDumpOnOutOfMemoryError") || symbol_is(name_of(flag->name), "HeapDumpPath");
}

static const char *origin_of(const Flag *flag) {
  if (is_writeable(flag) && dump_flags_were_set)
    return "MANAGEMENT";
  for (size_t i = 0; i < options.arguments.count; i++) {
    Symbol given = symbol_of(options.arguments.items[i]);
    if (symbol_starts_with(given, "-XX:") ? symbol_equals(name_of(given.bytes), name_of(flag->name))
                                          : flag->alias && symbol_starts_with(given, flag->alias))
      return "VM_CREATION";
  }
  return "DEFAULT";
}

static bool flag_new(Thread *t, const Flag *flag, Handle out) {
  HANDLE_SCOPE(scope, t);
  Handle name = handle_new(&scope), value = handle_new(&scope), origin = handle_new(&scope);
  TRY(string_of_symbol(t, name_of(flag->name), name) && string_new(t, origin_of(flag), origin) &&
      jdk_call(t, JDK_FLAG_ORIGIN_NAMED, &(Value){.l = origin}, &(Value){.l = origin}));
  if (flag->type != TYPE_REFERENCE)
    TRY(box_new(t, (Primitive){flag->type, flag->value}, value));
  else if (flag->value.bits)
    TRY(string_new(t, (const char *)flag->value.bits, value));
  Value writeable = {.i = is_writeable(flag)};
  return jdk_construct(t, JDK_FLAG_NEW,
                       (Value[]){{.l = out}, {.l = name}, {.l = value}, writeable, writeable, {.l = origin}});
}

BUILTIN(count_flags) {
  FlagList flags = list_flags();
  result->i = (int32_t)flags.count;
  free(flags.items);
  return true;
}

// getFlags(String[] names, Flag[] flags, int count) is asked for one name, or with null for all.
BUILTIN(get_flags) {
  HANDLE_SCOPE(scope, t);
  Handle made = handle_new(&scope), out = builtin_handle(&arguments[1]);
  AUTO_FREE char *wanted =
      arguments[0].ref == GC_NULL ? NULL : string_to_utf8(array_get_reference(builtin_handle(arguments), 0));
  FlagList list = list_flags();
  AUTO_FREE Flag *flags = list.items;
  int32_t count = 0;
  for (uint32_t i = 0; i < list.count && count < gc_array_length(handle_get(out)); i++) {
    if (wanted && !symbol_is(name_of(flags[i].name), wanted))
      continue;
    TRY(flag_new(t, &flags[i], made));
    array_set_reference(out, count++, made);
  }
  result->i = count;
  return true;
}

// Java has checked the name, and only one flag of each type is writeable.
BUILTIN(set_boolean) {
  __atomic_store_n(&options.heap_dump_on_out_of_memory, arguments[1].i != 0, __ATOMIC_RELAXED);
  dump_flags_were_set = true;
  return true;
}

BUILTIN(set_string) {
  __atomic_store_n(&options.heap_dump_path, text_join_surrogates(string_to_utf8(arguments[1].ref)), __ATOMIC_RELEASE);
  dump_flags_were_set = true;
  return true;
}

BUILTINS(flag, "com/sun/management/internal/Flag", {"initialize", NULL, builtin_nothing},
         {"getInternalFlagCount", NULL, count_flags}, {"getFlags", NULL, get_flags},
         {"setBooleanValue", NULL, set_boolean}, {"setStringValue", NULL, set_string});
