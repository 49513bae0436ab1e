// The rows of well_known.def as tables. Class loading fills in `jdk_classes` and the field offsets; a method is looked
// up the first time it is wanted.
#include "vm/runtime/library/well_known.h"

#include "vm/base/java_home.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/upcalls.h"

static Symbol class_names[JDK_CLASSES_LISTED];
static JdkMemberRow field_rows[JDK_FIELDS_LISTED], method_rows[JDK_METHODS_LISTED];

static const char *const package_names[] = {
#define JDK_PACKAGE(id, name) name,
#include "vm/runtime/library/well_known.def"
};

Class *_Atomic jdk_classes[JDK_CLASSES_LISTED];
uint32_t jdk_field_offsets[JDK_FIELDS_LISTED];
static Method *_Atomic methods[JDK_METHODS_LISTED];

#define FORGET_CLASS(id) class_names[id] = (Symbol){0};
#define FORGET_FIELD(id) field_rows[id] = (JdkMemberRow){0};
#define FORGET_METHOD(id) method_rows[id] = (JdkMemberRow){0};

void jdk_choose_rows(void) {
#define JDK_CLASS(id, name) class_names[JDK_##id] = (Symbol){name, sizeof(name) - 1};
#define JDK_FIELD(id, class, ...) field_rows[JDK_##id] = (JdkMemberRow){JDK_##class, __VA_ARGS__, .injected = false};
#define JDK_INJECTED(id, class, ...) field_rows[JDK_##id] = (JdkMemberRow){JDK_##class, __VA_ARGS__, .injected = true};
#define JDK_METHOD(id, class, ...) method_rows[JDK_##id] = (JdkMemberRow){JDK_##class, __VA_ARGS__, .traits = 0};
#define JDK_MARKED(id, class, name, marks) method_rows[JDK_##id] = (JdkMemberRow){JDK_##class, name, .traits = (marks)};
#define JDK_CHANGED_FIELD JDK_FIELD
#define JDK_CHANGED_METHOD JDK_METHOD
#define JDK_GONE(kind, id) FORGET_##kind(JDK_##id)
#define JDK_RELEASE(first) \
  if (jdk_release.number < (first)) \
    return;
#include "vm/runtime/library/well_known.def"
}

Symbol jdk_class_name(JdkClass id) { return class_names[id]; }
const char *jdk_package_name(JdkPackage id) { return package_names[id]; }
const JdkMemberRow *jdk_field_row(JdkField id) { return &field_rows[id]; }
const JdkMemberRow *jdk_method_row(JdkMethod id) { return &method_rows[id]; }
bool jdk_has_field(JdkField id) { return field_rows[id].name; }
bool jdk_has_method(JdkMethod id) { return method_rows[id].name; }

JdkClass jdk_class_named(Symbol name) {
  JdkClass id = 0;
  while (id < JDK_CLASSES_LISTED && !symbol_equals(class_names[id], name))
    id++;
  return id;
}

static _Noreturn void report_missing(const JdkMemberRow *row) {
  fatal("this JDK lacks a member that the VM needs: %s.%s %s", class_names[row->class].bytes, row->name,
        row->descriptor);
}

void jdk_class_examine(const Class *class) {
  REGISTRY_LOCKED;
  const Field *injected = class->fields + class->field_count;
  for (const JdkMemberRow *row = field_rows; row < field_rows + JDK_FIELDS_LISTED; row++) {
    if (row->class != class->well_known || !row->name)
      continue;
    const Field *field =
        row->injected ? injected++ : class_declared_field(class, symbol_of(row->name), symbol_of(row->descriptor));
    if (!field)
      report_missing(row);
    if (jdk_field_offsets[row - field_rows] == 0) // Two threads may have raced to load the class.
      jdk_field_offsets[row - field_rows] = field->offset_bytes;
  }
  for (const JdkMemberRow *row = method_rows; row < method_rows + JDK_METHODS_LISTED; row++)
    for (uint32_t i = 0; row->traits && row->class == class->well_known && i < class->method_count; i++)
      if (symbol_is(method_name(&class->methods[i]), row->name))
        class->methods[i].traits |= row->traits;
}

bool jdk_class(Thread *t, JdkClass id, Class **out) {
  *out = jdk_loaded_class(id);
  if (!*out)
    TRY(loader_try_load(t, &boot_loader, class_names[id], out));
  if (!*out)
    fatal("this JDK lacks a class that the VM needs: %s", class_names[id].bytes);
  return true;
}

bool jdk_initialized_class(Thread *t, JdkClass id, Class **out) {
  return jdk_class(t, id, out) && (class_is_initialized(*out) || class_initialize(t, *out));
}

Method *jdk_loaded_method(JdkMethod id) {
  Method *method = methods[id];
  const JdkMemberRow *row = &method_rows[id];
  if (method || !jdk_loaded_class(row->class))
    return method;
  method = class_declared_method(jdk_loaded_class(row->class), symbol_of(row->name), symbol_of(row->descriptor));
  if (!method)
    report_missing(row);
  methods[id] = method;
  return method;
}

bool jdk_method(Thread *t, JdkMethod id, Method **out) {
  Class *class;
  TRY(jdk_initialized_class(t, method_rows[id].class, &class));
  *out = jdk_loaded_method(id);
  return true;
}

const Value *jdk_arguments(JdkMethod id, const Value *arguments, Value room[static JDK_MAX_TAKEN]) {
  const char *takes = method_rows[id].takes;
  for (size_t i = 0; takes && takes[i]; i++)
    room[i] = arguments[takes[i] - '0'];
  return takes ? room : arguments;
}

bool jdk_call(Thread *t, JdkMethod id, const Value *arguments, Value *result) {
  Method *method;
  TRY(jdk_method(t, id, &method));
  Value room[JDK_MAX_TAKEN];
  arguments = jdk_arguments(id, arguments, room);
  return (method->flags & ACC_STATIC ? call_method : call_virtual)(t, method, arguments, result);
}
