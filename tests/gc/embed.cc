// The library from C++, where an exception ends a GC_LOCAL too.
#include "gc/gc.h"

#include <cstdio>

struct Pair {
  GcMark mark;
  GcRef first, rest;
};

static GcMutator self;
static GcTypeId pair_type;

static Pair *pair(GcRef object) { return static_cast<Pair *>(gc_address(object)); }

static void give_up() {
  GC_LOCAL(&self, lost, gc_allocate(&self, pair_type));
  throw 1;
}

int main() {
  static const uint32_t offsets[] = {offsetof(Pair, first), offsetof(Pair, rest)};
  GcConfig config = {};
  config.immediates = true;
  GcType type = {};
  type.size_bytes = sizeof(Pair);
  type.reference_count = 2;
  type.reference_offsets = offsets;
  CHECK(gc_start(&config) == nullptr, "no heap");
  pair_type = gc_type_define(&type);
  gc_attach(&self, 1);
  try {
    give_up();
  } catch (int) {
    CHECK(self.locals == nullptr, "the variable is still a root");
  }

  GC_LOCAL(&self, list, gc_allocate(&self, pair_type));
  GC_LOCAL(&self, last, list);
  for (int32_t i = 0; i < 1000000; i++, last = pair(last)->rest) {
    GC_SET(pair(last)->first, gc_immediate(i));
    GC_SET(pair(last)->rest, gc_allocate(&self, pair_type));
  }
  gc_collect(&self, GC_FULL, GC_CAUSE_EXPLICIT);
  long sum = 0;
  for (; list != last; list = pair(list)->rest)
    sum += gc_immediate_value(pair(list)->first);
  std::printf("sum %ld\n", sum);
}
