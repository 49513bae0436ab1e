// Reaches a struct's members through their descriptions. Pointers go through memcpy, because their types vary.
#include "jfr/schema.h"

#include <string.h>

static const void *member(const JfrField *field, const void *value) { return (const char *)value + field->offset; }
static void *writable_member(const JfrField *field, void *value) { return (char *)value + field->offset; }

uint64_t jfr_field_get_number(const JfrField *field, const void *value) {
  switch (field->kind) {
  case JFR_BOOLEAN: return *(const bool *)member(field, value);
  case JFR_SHORT:
  case JFR_INT:
  case JFR_UINT: return *(const uint32_t *)member(field, value);
  default: return *(const uint64_t *)member(field, value);
  }
}

void jfr_field_set_number(const JfrField *field, void *value, uint64_t number) {
  switch (field->kind) {
  case JFR_BOOLEAN: *(bool *)writable_member(field, value) = number != 0; break;
  case JFR_SHORT:
  case JFR_INT:
  case JFR_UINT: *(uint32_t *)writable_member(field, value) = (uint32_t)number; break;
  default: *(uint64_t *)writable_member(field, value) = number;
  }
}

const void *jfr_field_get_pointer(const JfrField *field, const void *value) {
  const void *pointer;
  memcpy(&pointer, member(field, value), sizeof pointer);
  return pointer;
}

void jfr_field_set_pointer(const JfrField *field, void *value, const void *pointer) {
  memcpy(writable_member(field, value), &pointer, sizeof pointer);
}

JfrArray jfr_field_get_array(const JfrField *field, const void *value) {
  JfrArray array;
  memcpy(&array, member(field, value), sizeof array);
  return array;
}

void jfr_field_set_array(const JfrField *field, void *value, JfrArray array) {
  memcpy(writable_member(field, value), &array, sizeof array);
}
