// Each worker fills a record of its own, with no atomics, and the records are merged when the collection ends.
#include "gc/copy_failure.h"

#include "gc/figures.h"
#include "gc/memory.h"

void gc_copy_failure_reset(GcCopyFailure *record) { *record = (GcCopyFailure){0}; }

void gc_copy_failure_register(GcCopyFailure *record, size_t size_bytes, GcFailureCause cause) {
  if (!gc_copy_failure_has_failed(record)) {
    record->first_bytes = record->smallest_bytes = size_bytes;
    record->first_nanos = gc_now_nanos();
  }
  record->smallest_bytes = gc_min(record->smallest_bytes, size_bytes);
  record->total_bytes += size_bytes;
  record->count++;
  record->count_by_cause[cause]++;
}

void gc_copy_failure_merge(GcCopyFailure *into, const GcCopyFailure *from) {
  if (!gc_copy_failure_has_failed(from))
    return;
  bool was_empty = !gc_copy_failure_has_failed(into);
  if (was_empty || from->first_nanos < into->first_nanos) {
    into->first_bytes = from->first_bytes;
    into->first_nanos = from->first_nanos;
  }
  into->smallest_bytes = was_empty ? from->smallest_bytes : gc_min(into->smallest_bytes, from->smallest_bytes);
  into->total_bytes += from->total_bytes;
  into->count += from->count;
  for (size_t cause = 0; cause < GC_FAILURE_CAUSE_COUNT; cause++)
    into->count_by_cause[cause] += from->count_by_cause[cause];
}

void gc_copy_failure_rank(GcCopyFailure *record, GcFailedType failed) {
  for (GcFailedType *row = record->types; row < record->types + GC_FAILED_TYPES; row++) {
    if (failed.count > row->count) {
      GcFailedType displaced = *row;
      *row = failed;
      failed = displaced;
    }
  }
}

const char *gc_failure_cause_name(GcFailureCause cause) {
  static const char *const names[GC_FAILURE_CAUSE_COUNT] = {
      [GC_FAILURE_OLD_FULL] = "old generation full",
      [GC_FAILURE_PINNED] = "pinned",
      [GC_FAILURE_INJECTED] = "injected",
  };
  return names[cause];
}
