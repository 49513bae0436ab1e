// The classes, fields and methods of the JDK that the VM uses, listed by name in well_known.def.
//
// Nothing is loaded for being listed. When the boot loader defines a listed class, for whatever reason, its fields are
// looked up, and a missing one is a fatal error that names it. So a field's offset is known once any instance exists.
//
// Every row of any release has its constant. Code that uses one that some release lacks asks `jdk_has_field` or
// `jdk_has_method`, or is only reached through a native of the releases that have it.
#pragma once

#include "vm/base/types.h"

typedef enum {
#define JDK_CLASS(id, name) JDK_##id,
#include "vm/runtime/library/well_known.def"
  JDK_CLASSES_LISTED
} JdkClass;

typedef enum {
#define JDK_PACKAGE(id, name) JDK_##id,
#include "vm/runtime/library/well_known.def"
} JdkPackage;

typedef enum {
#define JDK_FIELD(id, ...) JDK_##id,
#define JDK_INJECTED(id, ...) JDK_##id,
#include "vm/runtime/library/well_known.def"
  JDK_FIELDS_LISTED
} JdkField;

typedef enum {
#define JDK_METHOD(id, ...) JDK_##id,
#define JDK_MARKED(id, ...) JDK_##id,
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

// Rearranges the arguments for this release's method, if it needs that, and gives them.
enum { JDK_MAX_TAKEN = 10 };
const Value *jdk_arguments(JdkMethod id, const Value *arguments, Value room[static JDK_MAX_TAKEN]);

// These load nothing. A class that this release lacks has no name.
Symbol jdk_class_name(JdkClass id);
const char *jdk_package_name(JdkPackage id);
bool jdk_has_field(JdkField id);
bool jdk_has_method(JdkMethod id);

// In the instance, or in the mirror for a static field.
static inline uint32_t jdk_field_offset(JdkField id) { return jdk_field_offsets[id]; }

static inline void *jdk_field_address(GcRef object, JdkField id) {
  return (uint8_t *)gc_address(object) + jdk_field_offsets[id];
}

// ---- For class loading

// Fills in the rows of the JDK's release. It comes before all else here.
void jdk_choose_rows(void);

// A row of fields or methods. It has no name if this release lacks it.
typedef struct {
  JdkClass class;
  const char *name, *descriptor, *takes;
  uint16_t traits; // Of marked methods, which have no descriptor.
  bool injected;
} JdkMemberRow;

const JdkMemberRow *jdk_field_row(JdkField id);
const JdkMemberRow *jdk_method_row(JdkMethod id);

// The listed class of this name, or JDK_CLASSES_LISTED.
JdkClass jdk_class_named(Symbol name);

// Notes the field offsets of a listed class that has been laid out, and marks its methods.
void jdk_class_examine(const Class *class);
