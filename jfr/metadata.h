// The types that a chunk declares, each matched by name with the reader's schema.
#pragma once

#include "gc/base/table.h"
#include "jfr/cursor.h"
#include "jfr/schema.h"

// How a value lies in the file.
typedef enum {
  JFR_FORM_STRUCT,
  JFR_FORM_WRAPPER, // A struct of one field that stands for that field, as jdk.types.Symbol does for its string.
  JFR_FORM_STRING,
  JFR_FORM_BYTE,
  JFR_FORM_VARINT,
  JFR_FORM_FLOAT,
  JFR_FORM_DOUBLE,
} JfrForm;

typedef struct JfrFileType JfrFileType;

typedef struct {
  const char *name;
  uint64_t type_id;
  JfrFileType *type;
  bool is_constant, is_array;
  int64_t unit_nanos;     // Of a time. 0 for ticks.
  const JfrField *target; // Where its value goes, or NULL to pass over it. The two are of a kind.
} JfrFileField;

struct JfrFileType {
  const char *name;
  JfrForm form;
  JfrFileField *fields;
  size_t field_count;
  const JfrType *target; // NULL if the schema has no such struct.
  Table constants;       // The decoder's.
  JfrFileType *next;
};

// Empty when zeroed.
typedef struct JfrMetadata {
  JfrFileType *types; // A list.
  JfrFileType *string_type;
  Table by_id;
  Bump arena;
} JfrMetadata;

// Parses a metadata record from just after its type id. Returns false, leaving `metadata` empty, if it is damaged.
bool jfr_metadata_parse(JfrMetadata *metadata, JfrCursor record, const JfrSchema *schema);
void jfr_metadata_free(JfrMetadata *metadata);
