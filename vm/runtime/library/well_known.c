// The rows of well_known.def as tables. Class loading fills in `jdk_classes` and the field offsets; a method is looked
// up the first time it is wanted.
#include "vm/runtime/library/well_known.h"

#include "vm/runtime/fatal.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/upcalls.h"

static const Symbol class_names[] = {
#define JDK_CLASS(id, name) {name, sizeof(name) - 1},
#include "vm/runtime/library/well_known.def"
};

static const JdkMemberRow field_rows[] = {
#define JDK_FIELD(id, class, name, descriptor) {JDK_##class, false, name, descriptor},
#define JDK_INJECTED(id, class, name, descriptor) {JDK_##class, true, name, descriptor},
#include "vm/runtime/library/well_known.def"
};

static const JdkMemberRow method_rows[] = {
#define JDK_METHOD(id, class, name, descriptor) {JDK_##class, false, name, descriptor},
#include "vm/runtime/library/well_known.def"
};

Class *_Atomic jdk_classes[JDK_CLASSES_LISTED];
uint32_t jdk_field_offsets[JDK_FIELDS_LISTED];
static Method *_Atomic methods[JDK_METHODS_LISTED];

const JdkMemberRow *jdk_field_row(JdkField id) { return &field_rows[id]; }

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
  const Field *injected = class->fields + class->field_count;
  for (const JdkMemberRow *row = field_rows; row < field_rows + JDK_FIELDS_LISTED; row++) {
    if (row->class != class->well_known)
      continue;
    const Field *field =
        row->injected ? injected++ : class_declared_field(class, symbol_of(row->name), symbol_of(row->descriptor));
    if (!field)
      report_missing(row);
    if (jdk_field_offsets[row - field_rows] == 0) // Two threads may have raced to load the class.
      jdk_field_offsets[row - field_rows] = field->offset_bytes;
  }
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

bool jdk_call(Thread *t, JdkMethod id, const Value *arguments, Value *result) {
  Method *method;
  TRY(jdk_method(t, id, &method));
  return (method->flags & ACC_STATIC ? call_method : call_virtual)(t, method, arguments, result);
}
