// unloading.c keeps the one record of the running VM, and changes it only while the world is stopped.
#include "vm/runtime/loading/unloading_statistics.h"

#include "profiler/recorder.h"
#include "vm/base/log.h"

#include <inttypes.h>

void unloading_statistics_clear(UnloadingStatistics *statistics) {
  *statistics = (UnloadingStatistics){.totals = statistics->totals};
}

void unloading_statistics_accumulate(UnloadingStatistics *statistics) {
  statistics->totals.loaders += statistics->unloaded.loaders;
  statistics->totals.classes += statistics->unloaded.classes;
  statistics->totals.hidden_classes += statistics->unloaded.hidden_classes;
}

static double millis(UnloadingSpan span) { return (double)(span.end_nanos - span.start_nanos) / 1e6; }

void unloading_statistics_report(const UnloadingStatistics *statistics, uint64_t collection_id) {
  const UnloadedCounts *now = &statistics->unloaded, *totals = &statistics->totals;
  RECORD(ClassUnloading, .start_nanos = statistics->whole.start_nanos,
         .duration_nanos = statistics->whole.end_nanos - statistics->whole.start_nanos, .gc_id = collection_id,
         .candidates = statistics->candidate_loaders, .unloaded = *now, .total = *totals, .setup = statistics->setup,
         .scan = statistics->scan, .post = statistics->post, .lock_wait_nanos = statistics->lock_wait_nanos);
  log_line(LOG_CLASS_UNLOAD,
           "GC(%" PRIu64 ") Unloaded %" PRIu64 " of %" PRIu64 " candidate loaders, %" PRIu64 " classes (%" PRIu64
           " hidden) in %.3fms: setup %.3fms, scan %.3fms, post %.3fms, lock wait %.3fms",
           collection_id, now->loaders, statistics->candidate_loaders, now->classes, now->hidden_classes,
           millis(statistics->whole), millis(statistics->setup), millis(statistics->scan), millis(statistics->post),
           (double)statistics->lock_wait_nanos / 1e6);
  log_line(LOG_CLASS_UNLOAD,
           "GC(%" PRIu64 ") Total unloaded: %" PRIu64 " loaders, %" PRIu64 " classes (%" PRIu64 " hidden)",
           collection_id, totals->loaders, totals->classes, totals->hidden_classes);
}
