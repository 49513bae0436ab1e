// Reads any JFR recording, by the metadata in it, into the structs of a schema.
//
// Types and fields are matched by name. Events and fields that the schema lacks are skipped, and fields that the file
// lacks are zero or NULL, so any pointer in an event may be NULL. Constants never form a cycle. Memory grows with
// the size of a chunk, not of the file.
#pragma once

#include "jfr/schema.h"

typedef struct JfrVisitor {
  // `event` is a struct of `type`. It and all it points to last until the call returns.
  void (*visit)(struct JfrVisitor *self, const JfrType *type, const void *event);
  // The reader sets the rest.
  uint64_t era; // While it stays the same, one address in the events always stands for one value.
  const struct JfrMetadata *metadata;
} JfrVisitor;

// During a visit, the type of the schema that has this id in the event's chunk, or NULL.
const JfrType *jfr_visitor_type(const JfrVisitor *visitor, uint64_t id);

typedef enum {
  JFR_READ_COMPLETE,
  JFR_READ_PARTIAL, // The file is truncated or damaged; the events that could be read were visited.
  JFR_READ_REFUSED, // It cannot be opened or is no recording.
} JfrReadStatus;

typedef struct {
  JfrReadStatus status;
  char problem[120];         // Why it is not complete, to follow the file's name and a colon.
  int64_t start_epoch_nanos; // The moment that timestamps count from.
  int64_t duration_nanos;
  uint64_t chunk_count, event_count; // All events, skipped ones too.
} JfrReadResult;

// Visits the events in the file's order, which is not the order of time.
JfrReadResult jfr_read_file(const char *path, const JfrSchema *schema, JfrVisitor *visitor);
JfrReadResult jfr_read_bytes(const uint8_t *bytes, size_t size_bytes, const JfrSchema *schema, JfrVisitor *visitor);
