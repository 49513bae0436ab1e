// What the collector reports: the heap's sizes, each collection, and the totals of the run.
#pragma once

#include "gc/copy_failure.h"

typedef enum { GC_YOUNG, GC_FULL } GcScope;

typedef enum {
  GC_CAUSE_ALLOCATION,
  GC_CAUSE_PROMOTION_FAILURE,
  GC_CAUSE_LAST_RESORT, // Clears soft references and leaves no gaps.
  GC_CAUSE_EXTERNAL_MEMORY,
  GC_CAUSE_PERIODIC, // Looks for memory to give back.
  GC_CAUSE_IDLE,     // The same, and eden's too.
  GC_CAUSE_EXPLICIT,
  GC_CAUSE_INSPECTION,
  GC_CAUSE_STRESS,
} GcCause;

// HotSpot's words, such as "Allocation Failure".
const char *gc_cause_name(GcCause cause);

// The clock of every time here: CLOCK_MONOTONIC.
uint64_t gc_now_nanos(void);

typedef struct {
  size_t used_bytes; // The sum of the next three.
  size_t eden_bytes, survivor_bytes, old_bytes;
  size_t young_capacity_bytes, old_capacity_bytes; // What each may fill before it is collected.
  size_t committed_bytes;                          // Their sum: used <= committed <= max.
  size_t max_bytes;
} GcUsage;

typedef struct {
  uint64_t id; // Counts from 0, over both scopes.
  GcScope scope;
  GcCause cause;
  uint64_t start_nanos, end_nanos;
  uint32_t workers;
  GcUsage before, after;
  uint64_t allocated_bytes; // By all mutators since the start.
  size_t pinned_objects;
  size_t pending_references; // How many this collection added to the pending list.

  // Young collections only.
  size_t promoted_bytes;
  bool wholesale; // So much was expected to survive that all young blocks were made old, unexamined.
  uint32_t tenuring_threshold;
  size_t bytes_by_age[GC_MAX_AGE + 1]; // Of the survivors that stay young.
  GcPromotionFailure promotion_failure;
  GcCopyFailure evacuation_failure;
} GcCollection;

typedef struct {
  uint64_t collections[2], pause_nanos[2]; // By GcScope.
  uint64_t longest_pause_nanos;
  uint64_t allocated_bytes;
  uint64_t promotion_failures, evacuation_failures; // In objects.
  uint64_t last_full_end_nanos;                     // 0 before the first.
  size_t peak_used_bytes;
} GcStatistics;

// Any thread may call these, and so may a hook. No safepoint.
GcUsage gc_usage(void);
GcStatistics gc_statistics(void);
uint64_t gc_allocated_bytes(void); // One load. It lags by what is in the buffers in use.
