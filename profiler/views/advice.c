// Promotion cannot fail if, whenever the policy lets a young collection begin, the old generation has room for all
// that is young. So the sizes here are safe rather than least: a few megabytes more often do, but the next run's
// collections fall at other moments. The policy calls for a full collection first once the old generation has doubled
// since the last, or has filled what -Xms allows, or has come within a tenth of the heap of its end.
#include "profiler/views/advice.h"

#include "profiler/text.h"

#include <inttypes.h>
#include <sys/param.h>

enum { MB = 1 << 20, RESERVED_SHARE = 10, SLACK_SHARE = 16, HEAP_STEP_MB = 8 };

static uint64_t peak_live_mb(const Model *model) {
  uint64_t peak_bytes = 0;
  for (size_t i = 0; i < model->collection_count; i++)
    if (model->collections[i].kind == COLLECTION_FULL)
      peak_bytes = MAX(peak_bytes, model->collections[i].used_after_bytes);
  return howmany(peak_bytes, MB);
}

static void advise(json_t *advice, const char *change, uint64_t heap_mb, uint64_t young_mb) {
  Text options = text_format("-Xmx%" PRIu64 "m -Xmn%" PRIu64 "m", heap_mb, young_mb);
  json_array_append_new(advice, json_pack("{ss ss}", "change", change, "options", options.chars));
}

json_t *advice_against_promotion_failure(const Model *model) {
  json_t *advice = json_array();
  if (model->promotion.young_bytes == 0)
    return advice;
  uint64_t heap = howmany(model->heap_limit_bytes, MB), young = howmany(model->promotion.young_bytes, MB);
  uint64_t live = peak_live_mb(model);
  // Beside what is old, the young generation counts twice: as itself, and as what it may promote.
  uint64_t larger_heap = MAX(heap + young, 2 * live + 2 * young);
  advise(advice, "a larger heap", roundup(larger_heap + larger_heap / SLACK_SHARE, HEAP_STEP_MB), young);
  // Near the heap's end it counts a third time, since that much may be promoted between two full collections.
  uint64_t smaller_young = MIN(heap / RESERVED_SHARE, (heap - MIN(live, heap)) / 3);
  smaller_young -= howmany(smaller_young, SLACK_SHARE);
  if (smaller_young > 0 && smaller_young < young)
    advise(advice, "a smaller young generation", heap, smaller_young);
  return advice;
}
