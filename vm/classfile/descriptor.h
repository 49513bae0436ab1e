// Field and method descriptors (JVMS 4.3). All of this takes descriptors that are known to be well formed.
#pragma once

#include "vm/base/symbol.h"

enum { MAX_ARRAY_DIMENSIONS = 255, MAX_ARGUMENT_SLOTS = 255 };

// Visits the parameters of a method descriptor:
//
//   for (ParameterWalker p = parameter_walker_start(descriptor); parameter_walker_next(&p);)
//     use(p.type, p.descriptor);
typedef struct {
  BasicType type;
  Symbol descriptor; // Such as `I` or `[Ljava/lang/String;`.
} ParameterWalker;

static inline ParameterWalker parameter_walker_start(Symbol method_descriptor) {
  return (ParameterWalker){.descriptor = {method_descriptor.bytes, 1}};
}

static inline bool parameter_walker_next(ParameterWalker *walker) {
  const char *start = walker->descriptor.bytes + walker->descriptor.length, *last = start;
  if (*start == ')')
    return false;
  while (*last == '[')
    last++;
  if (*last == 'L')
    last = rawmemchr(last, ';');
  *walker = (ParameterWalker){type_of_descriptor(*start), {start, (uint32_t)(last + 1 - start)}};
  return true;
}

// The counts leave out the receiver.
typedef struct {
  uint16_t parameter_count, slot_count;
  BasicType result_type;
  Symbol result; // A field descriptor, or `V`.
} MethodShape;

MethodShape descriptor_shape(Symbol method_descriptor);

// The name by which a reference type is loaded: `java/lang/String` for `Ljava/lang/String;`, and `[I` for `[I`.
static inline Symbol descriptor_class_name(Symbol descriptor) {
  return descriptor.bytes[0] == 'L' ? symbol_slice(descriptor, 1, descriptor.length - 1) : descriptor;
}

// How many `[` a descriptor or a class name starts with. This one takes any text.
static inline uint32_t descriptor_dimensions(Symbol descriptor) {
  uint32_t count = 0;
  while (count < descriptor.length && descriptor.bytes[count] == '[')
    count++;
  return count;
}

// The keyword of a primitive type or void, such as "int".
const char *type_keyword(BasicType type);

// The letter of a primitive type or void in a descriptor, or `L`.
static inline char type_letter(BasicType type) { return "ZCFDBSIJLV"[type - TYPE_BOOLEAN]; }

// A field descriptor as Java source writes it, `java.lang.String[]`, or the parameters of a method descriptor,
// `int, java.lang.String`. The caller frees it.
char *descriptor_to_source(Symbol descriptor);
