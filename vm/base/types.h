// The few types and conventions that every part of the VM shares.
#pragma once

#include "gc/gc.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Class Class;
typedef struct ClassFile ClassFile;
typedef struct Code Code;
typedef struct Field Field;
typedef struct Loader Loader;
typedef struct Method Method;
typedef struct Symbol Symbol;
typedef struct Thread Thread;

// A function that can throw returns false exactly when an exception is pending on the thread.
#define MUST_CHECK __attribute__((warn_unused_result))
#define TRY(call) \
  do { \
    if (!(call)) \
      return false; \
  } while (0)

// The primitive types have the numbers that `newarray` gives them (JVMS 6.5).
typedef enum __attribute__((packed)) {
  TYPE_BOOLEAN = 4,
  TYPE_CHAR,
  TYPE_FLOAT,
  TYPE_DOUBLE,
  TYPE_BYTE,
  TYPE_SHORT,
  TYPE_INT,
  TYPE_LONG,
  TYPE_REFERENCE,
  TYPE_VOID,
} BasicType;

// The type that a field descriptor, or `V`, starts with.
static inline BasicType type_of_descriptor(char first) {
  switch (first) {
  case 'Z': return TYPE_BOOLEAN;
  case 'C': return TYPE_CHAR;
  case 'F': return TYPE_FLOAT;
  case 'D': return TYPE_DOUBLE;
  case 'B': return TYPE_BYTE;
  case 'S': return TYPE_SHORT;
  case 'I': return TYPE_INT;
  case 'J': return TYPE_LONG;
  case 'V': return TYPE_VOID;
  default: return TYPE_REFERENCE;
  }
}

// How many local variables a value takes (JVMS 2.6.1).
static inline uint32_t type_slot_count(BasicType type) {
  return type == TYPE_VOID ? 0 : type == TYPE_LONG || type == TYPE_DOUBLE ? 2 : 1;
}

// The log of the bytes that a value takes in a field or an array.
static inline uint32_t type_size_shift(BasicType type) { return type == TYPE_REFERENCE ? 2 : type & 3U; }

// Names a slot that the collector updates. `slot` is never NULL; Java's null is GC_NULL in the slot.
typedef struct {
  GcRef *slot;
} Handle;

// One register of a Java frame. A long or a double takes two, as in the JVMS, and lies whole in the first.
// Types narrower than int are held as int. The upper half of a 32-bit value means nothing.
typedef union {
  uint64_t bits;
  int32_t i;
  int64_t j;
  float f;
  double d;
  GcRef ref;
} Slot;

// An argument or a result in a call from C, safe across collections. Types narrower than int use `i`.
typedef union {
  int32_t i;
  int64_t j;
  float f;
  double d;
  Handle l;
} Value;

// A C body for a hot method of the class library, run with no frame. It cannot collect, block or throw. It returns
// false, having changed nothing, to leave this call to the method's own body, which then throws what is due.
typedef bool Leaf(const Slot *arguments, Slot *result);

// A native method that the VM provides. It has a frame, so `arguments` are roots: `(Handle){&arguments[0].ref}`.
// `result` is not a root: store a reference there last.
typedef bool Builtin(Thread *t, Slot *arguments, Slot *result);
