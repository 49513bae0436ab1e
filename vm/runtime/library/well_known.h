// The classes, fields and methods of the JDK that the VM uses, listed by name in well_known.def.
//
// Nothing is loaded for being listed. When the boot loader defines a listed class, for whatever reason, its fields are
// looked up, and a missing one is a fatal error that names it. So a field's offset is known once any instance exists.
#pragma once

#include "vm/base/types.h"

typedef enum {
#define JDK_CLASS(id, name) JDK_##id,
#include "vm/runtime/library/well_known.def"
  JDK_CLASSES_LISTED
} JdkClass;

typedef enum {
#define JDK_FIELD(id, ...) JDK_##id,
#define JDK_INJECTED(id, ...) JDK_##id,
#include "vm/runtime/library/well_known.def"
  JDK_FIELDS_LISTED
} JdkField;

typedef enum {
#define JDK_METHOD(id, ...) JDK_##id,
#include "vm/runtime/library/well_known.def"
  JDK_METHODS_LISTED
} JdkMethod;

extern Class *_Atomic jdk_classes[JDK_CLASSES_LISTED];
extern uint32_t jdk_field_offsets[JDK_FIELDS_LISTED];

// The class, or NULL if nothing has loaded it yet; there are no instances of it or of a subclass then.
static inline Class *jdk_loaded_class(JdkClass id) { return jdk_classes[id]; }

// Loads the class.
MUST_CHECK bool jdk_class(Thread *t, JdkClass id, Class **out);

// Loads and initializes it.
MUST_CHECK bool jdk_initialized_class(Thread *t, JdkClass id, Class **out);

// The method, once its class is loaded and initialized.
MUST_CHECK bool jdk_method(Thread *t, JdkMethod id, Method **out);

// The method, or NULL if nothing has loaded its class yet.
Method *jdk_loaded_method(JdkMethod id);

// Initializes the method's class and calls it as `call_virtual` does, or as `call_method` does if it is static.
MUST_CHECK bool jdk_call(Thread *t, JdkMethod id, const Value *arguments, Value *result);

// In the instance, or in the mirror for a static field.
static inline uint32_t jdk_field_offset(JdkField id) { return jdk_field_offsets[id]; }

static inline void *jdk_field_address(GcRef object, JdkField id) {
  return (uint8_t *)gc_address(object) + jdk_field_offsets[id];
}

// ---- For class loading

// A row of fields or methods.
typedef struct {
  JdkClass class;
  bool injected;
  const char *name, *descriptor;
} JdkMemberRow;

const JdkMemberRow *jdk_field_row(JdkField id);

// The listed class of this name, or JDK_CLASSES_LISTED.
JdkClass jdk_class_named(Symbol name);

// Notes the field offsets of a listed class that has been laid out.
void jdk_class_examine(const Class *class);
