// Finds a leak in a C program that uses the collector alone.
//
//   cc leak.c $(pkg-config --cflags --libs tenure-gc) -o leak && ./leak leak.jfr && tenure leaks leak.jfr
#include "gc/gc.h"
#include "profiler/leaks/finder.h"
#include "profiler/leaks/sampler.h"
#include "profiler/recorder.h"

#include <stddef.h>
#include <stdio.h>

typedef struct {
  GcMark mark;
  GcRef next, body;
} Request;

static GcRef history; // Every request goes in, and none comes out.

static void visit_roots(GcHooks *hooks, GcRootVisitor *visitor) {
  (void)hooks;
  visitor->visit(visitor, &history, &(GcRoot){.kind = GC_ROOT_GLOBAL, .name = "history"});
}

// The names given to roots, types and fields are those that chains show.
static bool serve(GcMutator *self) {
  static const uint32_t offsets[] = {offsetof(Request, next), offsetof(Request, body)};
  static const char *const names[] = {"next", "body"};
  GcTypeId bytes = gc_type_define(&(GcType){.kind = GC_KIND_DATA_ARRAY, .name = "char[]"});
  GcTypeId request = gc_type_define(&(GcType){.size_bytes = sizeof(Request),
                                              .reference_count = 2,
                                              .reference_offsets = offsets,
                                              .name = "Request",
                                              .reference_names = names});
  for (int i = 0; i < 10000; i++) {
    GcRef fresh = gc_allocate(self, request);
    if (fresh == GC_NULL)
      return false;
    gc_store(gc_field(fresh, offsetof(Request, next)), history);
    history = fresh;
    GcRef body = gc_allocate_array(self, bytes, 1000); // This may move the request; `history` follows it.
    gc_store(gc_field(history, offsetof(Request, body)), body);
    gc_allocate_array(self, bytes, 8000); // The reply, which is garbage at once.
  }
  return true;
}

int main(int argc, char **argv) {
  static GcHooks hooks = {.visit_roots = visit_roots};
  static GcMutator self;
  const char *problem = argc == 2 ? gc_start(&(GcConfig){0}) : "usage: leak FILE.jfr";
  if (problem) {
    fprintf(stderr, "%s\n", problem);
    return 1;
  }
  gc_add_hooks(&hooks);
  gc_attach(&self, 1);
  if (!recorder_start(argv[1], 0)) {
    perror(argv[1]);
    return 1;
  }
  sampler_start(SAMPLER_DENSE, NULL);

  bool served = serve(&self);

  Findings findings;
  gc_stop_world(&self);
  leak_finder_search(&(LeakQuestion){.trigger = "at the end"}, &findings);
  gc_resume_world();
  findings_free(&findings);
  recorder_stop();
  gc_detach(&self);
  return served ? 0 : 1;
}
