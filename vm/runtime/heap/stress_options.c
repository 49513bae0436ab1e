// The collector asks before each step of its schedule, a forced collection or an injected failure. Some options leave
// steps out: by their numbers, which is how `tenure stress` shrinks a run, or to leave a server time for its work.
#include "vm/runtime/heap/stress_options.h"

#include "gc/stress.h"
#include "vm/base/options.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/threads/thread_dump.h"

#include <fnmatch.h>
#include <sys/param.h>

// -XX:+CollectAlways makes one collection in so many a full one.
enum { COLLECT_ALWAYS_FULL_INTERVAL = 101 };

static _Atomic uint64_t rest_until_nanos;
static bool has_made_step; // Used while the world is stopped.

static bool is_listed(const char *list, uint64_t number) {
  for (char *end; list != NULL; list = end + 1) {
    uint64_t first = strtoull(list, &end, 10), last = *end == '-' ? strtoull(end + 1, &end, 10) : first;
    if (first <= number && number <= last)
      return true;
    if (*end == '\0')
      return false;
  }
  return true;
}

static bool allows(GcStressStep step, uint64_t number) {
  if (step == GC_INJECTED_FAILURE)
    return is_listed(options.stress_failures, number);
  return is_listed(options.stress_collections, number) &&
         (options.stress_pause_percent == 100 || gc_now_nanos() >= rest_until_nanos);
}

// Until a step has been made, any collection may bring the first. So the file has the stack of the latest.
void stress_options_before_collection(const GcCollection *collection) {
  if (options.stress_stack_file == NULL || has_made_step)
    return;
  FILE *out = fopen(options.stress_stack_file, "we");
  if (out != NULL && thread_current() != NULL)
    thread_print_frames(out, thread_current());
  if (out != NULL)
    fclose(out);
  has_made_step = collection->cause == GC_CAUSE_STRESS;
}

void stress_options_after_collection(const GcCollection *collection) {
  has_made_step |= collection->evacuation_failure.count_by_cause[GC_FAILURE_INJECTED] != 0 ||
                   collection->promotion_failure.copies.count_by_cause[GC_FAILURE_INJECTED] != 0;
  double pause_nanos = (double)(collection->end_nanos - collection->start_nanos);
  rest_until_nanos = collection->start_nanos + (uint64_t)(pause_nanos * 100 / MAX(options.stress_pause_percent, 1));
}

static void check_list(const char *option, const char *list) {
  if (list != NULL && fnmatch("+([0-9])?(-+([0-9]))*(,+([0-9])?(-+([0-9])))", list, FNM_EXTMATCH) != 0)
    fatal_at_start("-XX:%s needs numbers and ranges, such as 1-4,9.", option);
}

static uint32_t clamp(int64_t number) { return (uint32_t)MIN(number, UINT32_MAX); }

GcStress stress_options_choose(void) {
  check_list("StressCollections", options.stress_collections);
  check_list("StressFailures", options.stress_failures);
  gc_stress_set_filter(allows);
  GcStress stress = {
      .young_interval = options.scavenge_a_lot ? clamp(options.scavenge_interval) : 0,
      .full_interval = options.full_gc_a_lot ? clamp(options.full_gc_interval) : 0,
      .promotion_failure = {options.promotion_failure_a_lot, clamp(options.promotion_failure_count),
                            clamp(options.promotion_failure_interval)},
      .evacuation_failure = {options.evacuation_failure_a_lot, clamp(options.evacuation_failure_count),
                             clamp(options.evacuation_failure_interval)},
      .seed = (uint64_t)options.stress_seed,
      .verify_before = options.verify_before_gc,
      .verify_after = options.verify_after_gc,
  };
  if (options.collect_always) {
    stress.young_interval = 1;
    stress.full_interval = COLLECT_ALWAYS_FULL_INTERVAL;
    stress.poison = true;
  }
  return stress;
}
