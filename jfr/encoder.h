// Turns structs into the bytes of events, and of the constants that they refer to.
#pragma once

#include "jfr/pool.h"

// Zero all but `schema` to begin. The owner takes away `events` and `constants` when it likes.
typedef struct {
  const JfrSchema *schema;
  Buffer events;    // Whole records.
  Buffer constants; // The body of a checkpoint: `constant_count` pools of one constant each.
  uint32_t constant_count;

  JfrPool known;     // The constants in this chunk, as bytes.
  uint64_t key_base; // The keys that earlier chunks used.
  Buffer drafts;
  JfrMemo memo;
} JfrEncoder;

// The id of a schema's first type. The metadata gives smaller ones to the primitives and annotations.
enum { JFR_FIRST_SCHEMA_ID = 20 };

static inline long jfr_type_id(const JfrSchema *schema, const JfrType *type) {
  return JFR_FIRST_SCHEMA_ID + (type - schema->types);
}

void jfr_encoder_add_event(JfrEncoder *encoder, const JfrType *type, const void *event);

// Forgets the constants, so that each is written again when it is next used.
void jfr_encoder_begin_chunk(JfrEncoder *encoder);
void jfr_encoder_free(JfrEncoder *encoder);

// Returns how many bytes it wrote, at most JFR_VARINT_MAX_BYTES.
size_t jfr_varint_put(uint8_t *bytes, uint64_t number);

// The size of a record whose other bytes are so many: it counts itself.
uint64_t jfr_record_size_bytes(uint64_t body_bytes);

void jfr_append_varint(Buffer *buffer, uint64_t number);
void jfr_append_string(Buffer *buffer, const char *string);
void jfr_append_record(Buffer *buffer, const Buffer *body);
