// Short ways to fill a JSON object and to read it back. The views build JSON first and print their text from it, so
// the two cannot disagree.
#pragma once

#include "profiler/text.h"

#include <jansson.h>
#include <string.h>

static inline void put_number(json_t *object, const char *key, uint64_t number) {
  json_object_set_new(object, key, json_integer((json_int_t)number));
}

// What a file does not record is null.
static inline void put_known(json_t *object, const char *key, uint64_t number, bool known) {
  json_object_set_new(object, key, known ? json_integer((json_int_t)number) : json_null());
}

// `string` is valid UTF-8, or NULL.
static inline void put_string(json_t *object, const char *key, const char *string) {
  json_object_set_new(object, key, string ? json_string(string) : json_null());
}

static inline void put_boolean(json_t *object, const char *key, bool value) {
  json_object_set_new(object, key, json_boolean(value));
}

// Adds `member`, a new object or array, and returns it.
static inline json_t *put_new(json_t *object, const char *key, json_t *member) {
  json_object_set_new(object, key, member);
  return member;
}

static inline json_t *append_object(json_t *array) {
  json_t *object = json_object();
  json_array_append_new(array, object);
  return object;
}

static inline uint64_t get_number(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

// NULL if there is none.
static inline const char *get_string(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

static inline bool is_true(const json_t *object, const char *key) { return json_is_true(json_object_get(object, key)); }

static inline bool is_equal(const json_t *object, const char *key, const char *expected) {
  return get_string(object, key) && strcmp(get_string(object, key), expected) == 0;
}

// These are fit for a terminal.
static inline Text get_text(const json_t *object, const char *key) { return text_safe(get_string(object, key)); }
static inline Text get_count(const json_t *object, const char *key) { return text_count(get_number(object, key)); }
static inline Text get_bytes(const json_t *object, const char *key) { return text_bytes(get_number(object, key)); }
static inline Text get_duration(const json_t *object, const char *key) {
  return text_duration((int64_t)get_number(object, key));
}

static inline double percent(uint64_t part, uint64_t whole) { return whole ? 100.0 * (double)part / (double)whole : 0; }
