#include "vm/runtime/loading/unloading_statistics.h"

#include <criterion/criterion.h>

Test(unloading_statistics, are_cleared_for_each_collection_while_the_totals_accumulate) {
  UnloadingStatistics statistics = {0};
  for (int collection = 0; collection < 2; collection++) {
    statistics.candidate_loaders = 9;
    statistics.unloaded = (UnloadedCounts){1, 5, 2};
    statistics.scan = (UnloadingSpan){10, 20};
    unloading_statistics_accumulate(&statistics);
    unloading_statistics_clear(&statistics);
  }
  cr_expect(statistics.candidate_loaders == 0 && statistics.unloaded.classes == 0 && statistics.scan.end_nanos == 0);
  cr_expect(statistics.totals.loaders == 2 && statistics.totals.classes == 10 && statistics.totals.hidden_classes == 4);
}
