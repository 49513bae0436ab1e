#include "profiler/leaks/finder.h"

#include <criterion/criterion.h>

typedef struct {
  GcArrayHeader header;
  uint32_t data;
  GcRef next;
  GcRef tail[];
} Record;

static GcMutator self;

static Record *record(GcRef object) { return gc_address(object); }

static GcTypeId define_record(GcKind kind) {
  return gc_type_define(&(GcType){.kind = kind,
                                  .element_shift = 2,
                                  .tail_offset = offsetof(Record, tail),
                                  .reference_count = 1,
                                  .reference_offsets = (uint32_t[]){offsetof(Record, next)}});
}

Test(live_graph, follows_tails_and_the_fields_before_them_but_no_immediates_or_data) {
  enum { LINKS = 10000 };
  cr_assert_null(gc_start(&(GcConfig){.max_heap_bytes = 64 << 20, .immediates = true}));
  gc_attach(&self, 1);
  GcTypeId with_references = define_record(GC_KIND_REFERENCE_ARRAY), with_data = define_record(GC_KIND_DATA_ARRAY);
  GC_LOCAL(&self, number, gc_immediate(-1));
  GC_LOCAL(&self, list, number);
  for (int i = 0; i < LINKS; i++) {
    GC_LOCAL(&self, link, gc_allocate_with_tail(&self, i % 2 ? with_data : with_references, 2));
    record(link)->data = record(link)->tail[0] = gc_immediate(i);
    GC_SET(record(link)->next, list);
    if (i % 2 == 0)
      GC_SET(record(link)->tail[1], gc_allocate_with_tail(&self, with_data, 2));
    list = link;
  }

  Findings found;
  gc_stop_world(&self);
  leak_finder_search(&(LeakQuestion){.trigger = "in a test"}, &found);
  gc_resume_world();

  cr_assert_eq(found.search.live_objects, LINKS + LINKS / 2);
  findings_free(&found);
}
