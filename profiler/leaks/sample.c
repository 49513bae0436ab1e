// Sums over the samples of one holder.
#include "profiler/leaks/sample.h"

#include "profiler/text.h"

#include <math.h>

static int compare_births(const void *left, const void *right) {
  const Sample *a = *(const Sample *const *)left, *b = *(const Sample *const *)right;
  return (a->born.at > b->born.at) - (a->born.at < b->born.at);
}

void evidence_sort(Evidence evidence) {
  if (evidence.count > 1)
    qsort(evidence.items, evidence.count, sizeof *evidence.items, compare_births);
}

double evidence_born_after(Evidence evidence, uint64_t at) {
  double weight = 0;
  for (size_t i = evidence.count; i-- > 0 && evidence.items[i]->born.at > at;)
    weight += (double)evidence.items[i]->weight_bytes;
  return weight;
}

double evidence_weight(Evidence evidence) {
  double weight = 0;
  for (size_t i = 0; i < evidence.count; i++)
    weight += (double)evidence.items[i]->weight_bytes;
  return weight;
}

double evidence_noise(Evidence evidence, double weight) { return 3 * sqrt(weight * (double)evidence.interval_bytes); }

const Sample *evidence_typical(Evidence evidence, uint64_t since_at) {
  if (evidence.count > 0 && evidence.items[evidence.count - 1]->born.at < since_at)
    since_at = 0;
  Table by_site = {0}, by_stack = {0};
  const Sample *best = NULL;
  uint64_t most = 0, most_of_stack = 0;
  for (size_t i = evidence.count; i-- > 0 && evidence.items[i]->born.at >= since_at;)
    table_add(&by_site, text_site_hash(evidence.items[i]->stack), evidence.items[i]->weight_bytes);
  for (size_t i = evidence.count; i-- > 0 && evidence.items[i]->born.at >= since_at;) {
    const Sample *sample = evidence.items[i];
    uint64_t of_site = table_sum(&by_site, text_site_hash(sample->stack));
    uint64_t of_stack = table_add(&by_stack, (uintptr_t)sample->stack, sample->weight_bytes);
    if (of_site > most || (of_site == most && of_stack > most_of_stack))
      best = sample, most = of_site, most_of_stack = of_stack;
  }
  table_clear(&by_site);
  table_clear(&by_stack);
  return best;
}
