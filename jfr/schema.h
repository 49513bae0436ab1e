// Describes C structs as JFR types, so that one description serves for writing them and for reading them back.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a field means.
typedef enum {
#define KIND(name, ...) JFR_##name,
#include "jfr/kinds.def"
  JFR_INLINE,   // A struct within the struct.
  JFR_CONSTANT, // A pointer to a struct, or NULL. The file stores equal ones once a chunk.
  JFR_ARRAY,    // A JfrArray of structs.
} JfrKind;

typedef struct JfrType JfrType;

typedef struct {
  const char *name, *label;
  JfrKind kind;
  uint32_t offset;
  const JfrType *type; // Of the struct, for the last three kinds.
} JfrField;

struct JfrType {
  const char *name, *label;
  const char *category; // Levels are divided by '/'. NULL unless the type is an event.
  const JfrField *fields;
  uint32_t field_count, size_bytes;
};

// A set of types that refer only to each other. An event's first field is its start time, and its duration, if it has
// one, is the second.
typedef struct {
  const JfrType *types;
  uint32_t type_count;
} JfrSchema;

#define JFR_ARRAY_OF(Item) \
  struct { \
    const Item *items; \
    size_t count; \
  }
typedef JFR_ARRAY_OF(uint8_t) JfrArray;

// The rest reach a field in the struct at `value`. A number is of any kind from JFR_BOOLEAN to JFR_MILLIS, and a
// pointer is a string or a constant.

static inline uint64_t jfr_field_get_number(const JfrField *field, const void *value) {
  const char *member = (const char *)value + field->offset;
  switch (field->kind) {
  case JFR_BOOLEAN: return *(const bool *)member;
  case JFR_SHORT:
  case JFR_INT:
  case JFR_UINT: return *(const uint32_t *)member;
  default: return *(const uint64_t *)member;
  }
}

static inline void jfr_field_set_number(const JfrField *field, void *value, uint64_t number) {
  char *member = (char *)value + field->offset;
  switch (field->kind) {
  case JFR_BOOLEAN: *(bool *)member = number != 0; break;
  case JFR_SHORT:
  case JFR_INT:
  case JFR_UINT: *(uint32_t *)member = (uint32_t)number; break;
  default: *(uint64_t *)member = number;
  }
}

static inline const void *jfr_field_get_pointer(const JfrField *field, const void *value) {
  return *(const void *const *)((const char *)value + field->offset);
}

static inline void jfr_field_set_pointer(const JfrField *field, void *value, const void *pointer) {
  *(const void **)((char *)value + field->offset) = pointer;
}

static inline JfrArray jfr_field_get_array(const JfrField *field, const void *value) {
  return *(const JfrArray *)((const char *)value + field->offset);
}

static inline void jfr_field_set_array(const JfrField *field, void *value, JfrArray array) {
  *(JfrArray *)((char *)value + field->offset) = array;
}
