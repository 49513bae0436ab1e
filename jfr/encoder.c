// Walks a struct by its description. A constant is encoded in place, on top of the draft of whatever refers to it, and
// then looked up by those bytes and replaced by its key. So constants need no registering, and nothing here points to
// the classes and threads they describe, which may be gone by the time the bytes are written.
#include "jfr/encoder.h"

#include "gc/base/utf8.h"
#include "jfr/format.h"

#include <string.h>

size_t jfr_varint_put(uint8_t *bytes, uint64_t number) {
  size_t count = 0;
  for (; number >= 0x80 && count < JFR_VARINT_MAX_BYTES - 1; number >>= 7)
    bytes[count++] = number | 0x80;
  bytes[count++] = number;
  return count;
}

uint64_t jfr_record_size_bytes(uint64_t body_bytes) {
  uint8_t unused[JFR_VARINT_MAX_BYTES];
  return body_bytes + jfr_varint_put(unused, body_bytes + jfr_varint_put(unused, body_bytes));
}

void jfr_append_varint(Buffer *buffer, uint64_t number) {
  size_t count = jfr_varint_put(buffer_extend(buffer, JFR_VARINT_MAX_BYTES), number);
  buffer->size_bytes -= JFR_VARINT_MAX_BYTES - count;
}

void jfr_append_string(Buffer *buffer, const char *string) {
  jfr_append_varint(buffer, string ? JFR_STRING_UTF8 : JFR_STRING_NULL);
  if (!string)
    return;
  // The length comes first but is known last, since the text may change on its way to valid UTF-8.
  size_t start = buffer->size_bytes;
  utf8_append_valid(buffer, (const uint8_t *)string, strlen(string));
  size_t text_bytes = buffer->size_bytes - start;
  uint8_t length[JFR_VARINT_MAX_BYTES];
  size_t length_bytes = jfr_varint_put(length, text_bytes);
  buffer_extend(buffer, length_bytes);
  memmove(buffer->bytes + start + length_bytes, buffer->bytes + start, text_bytes);
  memcpy(buffer->bytes + start, length, length_bytes);
}

void jfr_append_record(Buffer *buffer, const Buffer *body) {
  jfr_append_varint(buffer, jfr_record_size_bytes(body->size_bytes));
  buffer_append(buffer, body->bytes, body->size_bytes);
}

static void draft_fields(JfrEncoder *encoder, const JfrType *type, const uint8_t *value);

static uint64_t constant_key(JfrEncoder *encoder, const JfrType *type, const void *value) {
  uint64_t key = jfr_memo_get(&encoder->memo, type, value);
  if (key || !value)
    return key;
  Buffer *drafts = &encoder->drafts;
  size_t start = drafts->size_bytes;
  jfr_append_varint(drafts, jfr_type_id(encoder->schema, type));
  size_t fields = drafts->size_bytes;
  draft_fields(encoder, type, value);

  uint64_t known_count = encoder->known.count;
  key = encoder->key_base + jfr_pool_number(&encoder->known, drafts->bytes + start, drafts->size_bytes - start);
  if (encoder->known.count > known_count) {
    jfr_append_varint(&encoder->constants, jfr_type_id(encoder->schema, type));
    jfr_append_varint(&encoder->constants, 1);
    jfr_append_varint(&encoder->constants, key);
    buffer_append(&encoder->constants, drafts->bytes + fields, drafts->size_bytes - fields);
    encoder->constant_count++;
  }
  drafts->size_bytes = start;
  jfr_memo_put(&encoder->memo, type, value, key);
  return key;
}

static void draft_array(JfrEncoder *encoder, const JfrType *type, JfrArray array) {
  jfr_append_varint(&encoder->drafts, array.count);
  for (size_t i = 0; i < array.count; i++)
    draft_fields(encoder, type, array.items + i * type->size_bytes);
}

static void draft_fields(JfrEncoder *encoder, const JfrType *type, const uint8_t *value) {
  Buffer *drafts = &encoder->drafts;
  for (const JfrField *field = type->fields; field < type->fields + type->field_count; field++) {
    switch (field->kind) {
    case JFR_STRING: jfr_append_string(drafts, jfr_field_get_pointer(field, value)); break;
    case JFR_INLINE: draft_fields(encoder, field->type, value + field->offset); break;
    case JFR_ARRAY: draft_array(encoder, field->type, jfr_field_get_array(field, value)); break;
    case JFR_CONSTANT:
      jfr_append_varint(drafts, constant_key(encoder, field->type, jfr_field_get_pointer(field, value)));
      break;
    default: jfr_append_varint(drafts, jfr_field_get_number(field, value));
    }
  }
}

void jfr_encoder_add_event(JfrEncoder *encoder, const JfrType *type, const void *event) {
  encoder->drafts.size_bytes = 0;
  jfr_memo_forget(&encoder->memo);
  jfr_append_varint(&encoder->drafts, jfr_type_id(encoder->schema, type));
  draft_fields(encoder, type, event);
  jfr_append_record(&encoder->events, &encoder->drafts);
}

void jfr_encoder_begin_chunk(JfrEncoder *encoder) {
  // The JDK's reader takes a key that it saw in the previous chunk to mean the same again, so keys are never reused.
  encoder->key_base += encoder->known.count;
  jfr_pool_clear(&encoder->known);
}

void jfr_encoder_free(JfrEncoder *encoder) {
  buffer_free(&encoder->events);
  buffer_free(&encoder->constants);
  buffer_free(&encoder->drafts);
  jfr_pool_clear(&encoder->known);
}
