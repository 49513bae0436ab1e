// Turns the records of one chunk into the structs of the reader's schema.
#pragma once

#include "jfr/metadata.h"

// The caller fills in the first four members and zeroes the rest.
typedef struct {
  JfrMetadata *metadata;
  uint64_t start_ticks, ticks_per_second;
  int64_t start_nanos; // The timestamp that `start_ticks` stands for.

  Bump index, values;
  uint32_t generation; // Of `values`.
  uint32_t depth, deepest;
} JfrDecoder;

// Limits a time to 36 years either way, so that adding a few cannot overflow, whatever the file says.
static inline int64_t jfr_clamp_nanos(__int128 nanos) {
  const int64_t limit = INT64_MAX / 8;
  return nanos > limit ? limit : nanos < -limit ? -limit : (int64_t)nanos;
}

// Both take a record from just after its type id, and fail if it is damaged. Its bytes must outlast the decoder.

// Notes where the constants of a checkpoint are. Give it all the checkpoints before any event.
bool jfr_decoder_add_checkpoint(JfrDecoder *decoder, JfrCursor record);

// Returns a struct of `type->target`, good until the next call, or NULL.
const void *jfr_decoder_event(JfrDecoder *decoder, const JfrFileType *type, JfrCursor record);

// Leaves the metadata fit for another chunk.
void jfr_decoder_free(JfrDecoder *decoder);
