#include "tests/profiler/leaks/toy_heap.h"

#include "profiler/leaks/sampler.h"

TestSuite(sampler, .init = toy_start, .fini = sampler_stop);

static Samples samples_after(GcScope scope) {
  gc_collect(&toy.mutator, scope, GC_CAUSE_EXPLICIT);
  return sampler_samples();
}

Test(sampler, keeps_nothing_alive_in_a_young_collection) {
  sampler_start(SAMPLER_DENSE, NULL);
  toy_churn(1 << 20);
  cr_assert_gt(sampler_samples().count, 10);
  cr_assert_eq(samples_after(GC_YOUNG).count, 0);
}

Test(sampler, weighs_its_samples_to_the_live_bytes_across_changes_of_interval) {
  enum { ITEMS = 210000, DATA_BYTES = 1024 };
  sampler_start(SAMPLER_DENSE, NULL);
  uint64_t first_interval_bytes = sampler_samples().interval_bytes;
  for (int i = 0; i < ITEMS; i++) {
    toy_push(&toy.globals[0], DATA_BYTES);
  }
  Samples samples = samples_after(GC_FULL);
  double weight_bytes = 0;
  for (size_t i = 0; i < samples.count; i++) {
    cr_assert_eq(gc_object_size_bytes(samples.items[i].object), samples.items[i].size_bytes);
    weight_bytes += (double)samples.items[i].weight_bytes;
  }
  cr_assert_gt(samples.interval_bytes, first_interval_bytes);
  cr_assert_float_eq(weight_bytes / ITEMS / (NODE_BYTES + DATA_BYTES), 1, 0.15);
}
