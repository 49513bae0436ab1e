// One walk over a value serves both to decode it and, with nowhere to put it, to pass over it. Checkpoints are only
// passed over, to learn where each constant lies. A constant is decoded when an event first needs it, and remembered
// until the decoded values take too much room; then they are all forgotten at once.
//
// Values nest only so deep, even through constants decoded earlier, so callers can walk them by recursion. A constant
// that lies deeper, or within itself, reads as NULL.
#include "jfr/decoder.h"

#include <sys/param.h>

enum { MAX_DEPTH = 1024, MAX_VALUES_BYTES = 16 * 1024 * 1024 };

typedef struct {
  const uint8_t *bytes;
  const void *value; // NULL while it is being decoded.
  uint32_t size_bytes;
  uint32_t generation; // `value` means nothing unless this is the decoder's.
  uint32_t height;     // How deep `value` nests.
} Constant;

static void read_struct(JfrDecoder *decoder, JfrCursor *cursor, const JfrFileType *type, uint8_t *out);
static const void *read_value(JfrDecoder *decoder, JfrCursor *cursor, const JfrFileType *type, bool wanted);

static const void *resolve(JfrDecoder *decoder, const JfrFileType *type, uint64_t key) {
  Constant *constant = type ? table_get(&type->constants, key) : NULL;
  if (!constant || decoder->depth >= MAX_DEPTH)
    return NULL;
  if (constant->generation != decoder->generation) {
    constant->generation = decoder->generation;
    constant->value = NULL;
    uint32_t outer_deepest = decoder->deepest;
    decoder->deepest = ++decoder->depth;
    JfrCursor cursor = {constant->bytes, constant->bytes + constant->size_bytes, false};
    constant->value = read_value(decoder, &cursor, type, true);
    constant->height = decoder->deepest - --decoder->depth;
    decoder->deepest = outer_deepest;
  }
  if (decoder->depth + constant->height > MAX_DEPTH)
    return NULL;
  decoder->deepest = MAX(decoder->deepest, decoder->depth + constant->height);
  return constant->value;
}

// Reads a value that is not an array. The result is its string or its struct, if it is one of those and is wanted.
static const void *read_item(JfrDecoder *decoder, JfrCursor *cursor, const JfrFileField *field, bool wanted) {
  if (!field->is_constant)
    return read_value(decoder, cursor, field->type, wanted);
  uint64_t key = jfr_cursor_varint(cursor);
  return wanted ? resolve(decoder, field->type, key) : NULL;
}

static const char *read_string(JfrDecoder *decoder, JfrCursor *cursor, bool wanted) {
  JfrStringEncoding encoding = jfr_cursor_byte(cursor);
  if (encoding != JFR_STRING_CONSTANT)
    return jfr_cursor_string(cursor, encoding, wanted ? &decoder->values : NULL);
  uint64_t key = jfr_cursor_varint(cursor);
  return wanted ? resolve(decoder, decoder->metadata->string_type, key) : NULL;
}

static uint64_t read_number(JfrCursor *cursor, JfrForm form) {
  if (form == JFR_FORM_VARINT)
    return jfr_cursor_varint(cursor);
  uint64_t bits = 0;
  for (int count = form == JFR_FORM_DOUBLE ? 8 : form == JFR_FORM_FLOAT ? 4 : 1; count > 0; count--)
    bits = bits << 8 | jfr_cursor_byte(cursor);
  return bits;
}

static const void *read_value(JfrDecoder *decoder, JfrCursor *cursor, const JfrFileType *type, bool wanted) {
  if (type->form == JFR_FORM_STRING)
    return read_string(decoder, cursor, wanted);
  if (type->form != JFR_FORM_STRUCT && type->form != JFR_FORM_WRAPPER) {
    read_number(cursor, type->form);
    return NULL;
  }
  if (wanted && type->form == JFR_FORM_WRAPPER)
    return read_item(decoder, cursor, &type->fields[0], true);
  uint8_t *out = wanted ? bump_allocate(&decoder->values, type->target->size_bytes) : NULL;
  read_struct(decoder, cursor, type, out);
  return out;
}

static int64_t to_nanos(const JfrDecoder *decoder, const JfrFileField *field, int64_t amount) {
  return jfr_clamp_nanos(field->unit_nanos ? (__int128)amount * field->unit_nanos
                                           : (__int128)amount * JFR_NANOS_PER_SECOND / decoder->ticks_per_second);
}

static uint64_t convert_number(const JfrDecoder *decoder, const JfrFileField *field, uint64_t number) {
  switch (field->target->kind) {
  case JFR_TIMESTAMP: return decoder->start_nanos + to_nanos(decoder, field, (int64_t)(number - decoder->start_ticks));
  case JFR_TIMESPAN: return to_nanos(decoder, field, (int64_t)number);
  default: return number;
  }
}

static void read_array(JfrDecoder *decoder, JfrCursor *cursor, const JfrFileField *field, uint8_t *out) {
  size_t count = jfr_cursor_count(cursor);
  if (!out) {
    for (; count > 0 && !cursor->failed; count--)
      read_item(decoder, cursor, field, false);
    return;
  }
  size_t item_bytes = field->target->type->size_bytes;
  uint8_t *items = bump_allocate(&decoder->values, count * item_bytes);
  for (size_t i = 0; i < count; i++)
    read_struct(decoder, cursor, field->type, items + i * item_bytes);
  jfr_field_set_array(field->target, out, (JfrArray){items, count});
}

// `out` is the struct that the field belongs in, or NULL to pass over it.
static void read_field(JfrDecoder *decoder, JfrCursor *cursor, const JfrFileField *field, uint8_t *out) {
  const JfrField *target = field->target;
  if (field->is_array)
    read_array(decoder, cursor, field, out);
  else if (!out)
    read_item(decoder, cursor, field, false);
  else if (target->kind == JFR_INLINE)
    read_struct(decoder, cursor, field->type, out + target->offset);
  else if (target->kind == JFR_CONSTANT || target->kind == JFR_STRING)
    jfr_field_set_pointer(target, out, read_item(decoder, cursor, field, true));
  else
    jfr_field_set_number(target, out, convert_number(decoder, field, read_number(cursor, field->type->form)));
}

static void read_struct(JfrDecoder *decoder, JfrCursor *cursor, const JfrFileType *type, uint8_t *out) {
  // A struct of no bytes, or one that holds itself, would let a few bytes take any time to read.
  if (type->field_count == 0 || decoder->depth > 2 * MAX_DEPTH)
    jfr_cursor_fail(cursor);
  decoder->depth++;
  for (size_t i = 0; i < type->field_count && !cursor->failed; i++)
    read_field(decoder, cursor, &type->fields[i], type->fields[i].target ? out : NULL);
  decoder->depth--;
}

static void index_pool(JfrDecoder *decoder, JfrCursor *record, JfrFileType *type) {
  bool may_be_wanted = type->target || type->form != JFR_FORM_STRUCT;
  for (size_t count = jfr_cursor_count(record); count > 0; count--) {
    uint64_t key = jfr_cursor_varint(record);
    const uint8_t *bytes = record->at;
    read_value(decoder, record, type, false);
    if (record->failed)
      return;
    if (may_be_wanted && !table_get(&type->constants, key)) {
      Constant *constant = bump_allocate(&decoder->index, sizeof *constant);
      *constant = (Constant){.bytes = bytes, .size_bytes = record->at - bytes, .generation = decoder->generation - 1};
      table_put(&type->constants, key, constant);
    }
  }
}

bool jfr_decoder_add_checkpoint(JfrDecoder *decoder, JfrCursor record) {
  for (int i = 0; i < 3; i++) // The start time, the duration and the way to the previous checkpoint.
    jfr_cursor_varint(&record);
  jfr_cursor_byte(&record); // Why it was written.
  for (size_t count = jfr_cursor_count(&record); count > 0 && !record.failed; count--) {
    JfrFileType *type = table_get(&decoder->metadata->by_id, jfr_cursor_varint(&record));
    if (!type)
      return false;
    index_pool(decoder, &record, type);
  }
  return !record.failed;
}

const void *jfr_decoder_event(JfrDecoder *decoder, const JfrFileType *type, JfrCursor record) {
  if (decoder->values.size_bytes > MAX_VALUES_BYTES) {
    bump_free(&decoder->values);
    decoder->generation++;
  }
  const void *event = read_value(decoder, &record, type, true);
  return record.failed ? NULL : event;
}

void jfr_decoder_free(JfrDecoder *decoder) {
  for (JfrFileType *type = decoder->metadata->types; type; type = type->next)
    table_clear(&type->constants);
  bump_free(&decoder->index);
  bump_free(&decoder->values);
}
