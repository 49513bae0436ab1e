// The types of the type checker (JVMS 4.10.1.2), and what it keeps while it works on one class.
#pragma once

#include "vm/base/symbol_map.h"
#include "vm/runtime/classes/class.h"

// The tags of verification_type_info (JVMS 4.7.4).
typedef enum __attribute__((packed)) {
  ITEM_TOP, // Also the second half of a long or a double.
  ITEM_INTEGER,
  ITEM_FLOAT,
  ITEM_DOUBLE,
  ITEM_LONG,
  ITEM_NULL,
  ITEM_UNINITIALIZED_THIS,
  ITEM_OBJECT,
  ITEM_UNINITIALIZED,
} ItemTag;

typedef struct {
  ItemTag tag;
  uint8_t dimensions;
  // In an object: its element, as a BasicType or a number given to a class name. If uninitialized: the bci of its
  // `new`.
  uint32_t id;
} VerificationType;

typedef struct {
  Thread *thread;
  Class *class;
  const ClassFile *file;
  const Method *method; // These two are for messages.
  uint32_t bci;
  VerificationType this_type;
  int64_t steps_left;

  SymbolMap ids;
  struct NamedClass *names; // By id.
  uint32_t name_count, name_capacity;
} Verification;

// The classes that instructions themselves name have fixed numbers.
enum { ID_OBJECT = TYPE_VOID + 1, ID_THROWABLE, ID_STRING, ID_CLASS, ID_METHOD_TYPE, ID_METHOD_HANDLE };

Verification verification_start(Thread *t, const ClassFile *file);
void verification_end(Verification *v);

// Throws VerifyError about the current instruction, and returns false. `reason` may be NULL.
bool verification_fail(const Verification *v, const char *fault, const char *reason);

// Counts work that is not bound by the size of the class file, and fails when there has been too much of it.
static inline bool verification_spend(Verification *v, uint32_t steps) {
  return (v->steps_left -= steps) >= 0 || verification_fail(v, "Class is too complex to verify", NULL);
}

static inline VerificationType vtype_of_tag(ItemTag tag) { return (VerificationType){.tag = tag}; }
static inline VerificationType vtype_object(uint32_t id, uint8_t dimensions) {
  return (VerificationType){ITEM_OBJECT, dimensions, id};
}
static inline bool vtype_equals(VerificationType a, VerificationType b) {
  return a.tag == b.tag && a.dimensions == b.dimensions && a.id == b.id;
}
static inline bool vtype_is_wide(VerificationType type) { return type.tag == ITEM_LONG || type.tag == ITEM_DOUBLE; }
static inline bool vtype_is_reference(VerificationType type) { return type.tag >= ITEM_NULL; }
static inline bool vtype_is_uninitialized(VerificationType type) {
  return type.tag == ITEM_UNINITIALIZED || type.tag == ITEM_UNINITIALIZED_THIS;
}

static inline VerificationType vtype_of_primitive(BasicType type) {
  return vtype_of_tag(type == TYPE_LONG     ? ITEM_LONG
                      : type == TYPE_DOUBLE ? ITEM_DOUBLE
                      : type == TYPE_FLOAT  ? ITEM_FLOAT
                                            : ITEM_INTEGER);
}

VerificationType vtype_of_descriptor(Verification *v, Symbol descriptor);

// Of the CONSTANT_Class at `index`.
VerificationType vtype_of_constant(Verification *v, uint32_t index);

// The class that a type names, if it is a proper superclass of the class being verified; or else NULL.
const Class *vtype_superclass(Verification *v, VerificationType type);

// Fails with `fault`, and a reason that names both types, unless `from` is assignable to `to`. May load classes.
MUST_CHECK bool vtype_check_slow(Verification *v, VerificationType from, VerificationType to, const char *fault);

static inline MUST_CHECK bool vtype_check(Verification *v, VerificationType from, VerificationType to,
                                          const char *fault) {
  return vtype_equals(from, to) || vtype_check_slow(v, from, to, fault);
}
