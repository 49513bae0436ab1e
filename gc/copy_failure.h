// The record of the objects that one young collection could not copy, and so left in place.
#pragma once

#include "gc/mark_word.h"

typedef enum {
  GC_FAILURE_OLD_FULL, // The old generation had no room: a promotion failure.
  GC_FAILURE_PINNED,   // An evacuation failure.
  GC_FAILURE_INJECTED, // Of whichever kind of copy it hit.
  GC_FAILURE_CAUSE_COUNT,
} GcFailureCause;

typedef struct {
  GcTypeId type;
  uint64_t count, total_bytes;
} GcFailedType;

enum { GC_FAILED_TYPES = 8 };

// All zero when nothing has failed.
typedef struct {
  uint64_t count;
  uint64_t first_bytes, smallest_bytes, total_bytes;
  uint64_t first_nanos; // When the first failure happened, which decides whose is first when records merge.
  uint64_t count_by_cause[GC_FAILURE_CAUSE_COUNT];
  GcFailedType types[GC_FAILED_TYPES]; // Those that failed most often, most first. Unused rows have a count of 0.
} GcCopyFailure;

typedef struct {
  GcCopyFailure copies;
  uint64_t thread_id; // The id of the mutator whose collection met the failure.
} GcPromotionFailure;

static inline bool gc_copy_failure_has_failed(const GcCopyFailure *record) { return record->count != 0; }
void gc_copy_failure_reset(GcCopyFailure *record);

// These two keep all but `types`, which can only be ranked once every failure is known.
void gc_copy_failure_register(GcCopyFailure *record, size_t size_bytes, GcFailureCause cause);
void gc_copy_failure_merge(GcCopyFailure *into, const GcCopyFailure *from);

// Enters a type's final figures in `types`, if they rank among them.
void gc_copy_failure_rank(GcCopyFailure *record, GcFailedType failed);

const char *gc_failure_cause_name(GcFailureCause cause);
