// Describes C structs as JFR types, so that one description serves for writing them and for reading them back.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a field means, and the C type that holds it.
typedef enum {
  JFR_BOOLEAN,      // bool
  JFR_SHORT,        // int32_t
  JFR_INT,          // int32_t
  JFR_UINT,         // uint32_t
  JFR_LONG,         // int64_t
  JFR_ULONG,        // uint64_t
  JFR_BYTES,        // uint64_t
  JFR_ADDRESS,      // uint64_t
  JFR_TIMESTAMP,    // int64_t nanoseconds: of CLOCK_MONOTONIC when written, since the recording began when read.
  JFR_TIMESPAN,     // int64_t nanoseconds
  JFR_EPOCH_MILLIS, // int64_t
  JFR_MILLIS,       // int64_t
  JFR_STRING,       // const char *: UTF-8 or Java's modified UTF-8 when written, valid UTF-8 when read. May be NULL.
  JFR_INLINE,       // A struct within the struct.
  JFR_CONSTANT,     // A pointer to a struct, or NULL. The file stores equal ones once a chunk.
  JFR_ARRAY,        // A JfrArray of structs.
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

// Read and write a field of any kind from JFR_BOOLEAN to JFR_MILLIS, in the struct at `value`.
uint64_t jfr_field_get_number(const JfrField *field, const void *value);
void jfr_field_set_number(const JfrField *field, void *value, uint64_t number);

// Read and write a string or a constant.
const void *jfr_field_get_pointer(const JfrField *field, const void *value);
void jfr_field_set_pointer(const JfrField *field, void *value, const void *pointer);

JfrArray jfr_field_get_array(const JfrField *field, const void *value);
void jfr_field_set_array(const JfrField *field, void *value, JfrArray array);
