// Hash consing. A value is kept from its leaves upward: its strings and constants are replaced by their kept copies,
// and then the struct is just a run of bytes, equal to another exactly when the values are. Runs of bytes are interned
// by hash; one whose hash is taken by another tries the next.
//
// A struct is drafted on a stack of bytes, above the drafts of those that contain it. The stack moves as it grows, so
// drafts are known by their offsets. Only a struct with pointers has drafts above it, so each is aligned.
#include "jfr/pool.h"

#include <string.h>

typedef struct {
  uint64_t number;
  size_t size_bytes;
  uint8_t bytes[];
} Entry;

static uint64_t hash_bytes(const uint8_t *bytes, size_t size_bytes) {
  uint64_t hash = size_bytes, word;
  for (; size_bytes >= sizeof word; bytes += sizeof word, size_bytes -= sizeof word) {
    memcpy(&word, bytes, sizeof word);
    hash = hash_mix(hash, word);
  }
  for (word = 0; size_bytes > 0; size_bytes--)
    word = word << 8 | *bytes++;
  return hash_mix(hash, word);
}

static const Entry *intern(JfrPool *pool, const uint8_t *bytes, size_t size_bytes) {
  uint64_t hash = hash_bytes(bytes, size_bytes);
  for (const Entry *known; (known = table_get(&pool->by_hash, hash)); hash++)
    if (known->size_bytes == size_bytes && memcmp(known->bytes, bytes, size_bytes) == 0)
      return known;
  Entry *entry = bump_allocate(&pool->arena, sizeof *entry + size_bytes);
  entry->number = ++pool->count;
  entry->size_bytes = size_bytes;
  memcpy(entry->bytes, bytes, size_bytes);
  table_put(&pool->by_hash, hash, entry);
  return entry;
}

static const void *keep_structs(JfrPool *pool, const JfrType *type, const uint8_t *values, size_t count);

static const void *keep_constant(JfrPool *pool, const JfrType *type, const void *value) {
  const void *kept = (const void *)jfr_memo_get(&pool->memo, type, value);
  if (!kept && value) {
    kept = keep_structs(pool, type, value, 1);
    jfr_memo_put(&pool->memo, type, value, (uintptr_t)kept);
  }
  return kept;
}

static void draft_fields(JfrPool *pool, const JfrType *type, const uint8_t *value, size_t draft) {
  for (const JfrField *field = type->fields; field < type->fields + type->field_count; field++) {
    if (field->kind == JFR_INLINE) {
      draft_fields(pool, field->type, value + field->offset, draft + field->offset);
    } else if (field->kind == JFR_ARRAY) {
      JfrArray array = jfr_field_get_array(field, value);
      array.items = keep_structs(pool, field->type, array.items, array.count);
      jfr_field_set_array(field, pool->drafts.bytes + draft, array);
    } else if (field->kind == JFR_CONSTANT || field->kind == JFR_STRING) {
      const void *target = jfr_field_get_pointer(field, value);
      target = field->type ? keep_constant(pool, field->type, target) : jfr_pool_keep_string(pool, target);
      jfr_field_set_pointer(field, pool->drafts.bytes + draft, target);
    } else {
      jfr_field_set_number(field, pool->drafts.bytes + draft, jfr_field_get_number(field, value));
    }
  }
}

static const void *keep_structs(JfrPool *pool, const JfrType *type, const uint8_t *values, size_t count) {
  if (!values || count == 0)
    return NULL;
  size_t draft = pool->drafts.size_bytes, size_bytes = count * type->size_bytes;
  memset(buffer_extend(&pool->drafts, size_bytes), 0, size_bytes); // Padding must compare equal too.
  for (size_t offset = 0; offset < size_bytes; offset += type->size_bytes)
    draft_fields(pool, type, values + offset, draft + offset);
  pool->drafts.size_bytes = draft;
  return intern(pool, pool->drafts.bytes + draft, size_bytes)->bytes;
}

const void *jfr_pool_keep(JfrPool *pool, const JfrType *type, const void *value) {
  jfr_memo_forget(&pool->memo);
  return keep_structs(pool, type, value, 1);
}

const void *jfr_pool_keep_flat(JfrPool *pool, const void *values, size_t size_bytes) {
  return intern(pool, values, size_bytes)->bytes;
}

const char *jfr_pool_keep_string(JfrPool *pool, const char *string) {
  return string ? jfr_pool_keep_flat(pool, string, strlen(string) + 1) : NULL;
}

uint64_t jfr_pool_number(JfrPool *pool, const uint8_t *bytes, size_t size_bytes) {
  return intern(pool, bytes, size_bytes)->number;
}

void jfr_pool_clear(JfrPool *pool) {
  table_clear(&pool->by_hash);
  bump_free(&pool->arena);
  buffer_free(&pool->drafts);
  pool->count = 0;
}
