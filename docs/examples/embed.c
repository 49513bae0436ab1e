// A whole program on the collector: it builds a million short lists in an 8 MB heap, and keeps one in a thousand.
//
//   cc embed.c $(pkg-config --cflags --libs tenure-gc) -o embed && ./embed
#include "gc/gc.h"

#include <stdio.h>
#include <stdlib.h>

// An object starts with its mark word. References are 32-bit GcRefs.
typedef struct {
  GcMark mark;
  GcRef first, rest;
  long number;
} Pair;

static GcTypeId pair_type;
static GcMutator self;

// The roots: every variable that holds a reference across an allocation.
static GcRef list, kept;

static void visit_roots(GcHooks *hooks, GcRootVisitor *visitor) {
  (void)hooks;
  visitor->visit(visitor, &list, &(GcRoot){.kind = GC_ROOT_GLOBAL, .name = "list"});
  visitor->visit(visitor, &kept, &(GcRoot){.kind = GC_ROOT_GLOBAL, .name = "kept"});
}

static Pair *pair(GcRef object) { return gc_address(object); }

// Allocating may move any object, so this takes the address of a root, and reads it afterwards.
static void push(GcRef *root, long number) {
  GcRef fresh = gc_allocate(&self, pair_type);
  if (fresh == GC_NULL) {
    fputs("out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  pair(fresh)->number = number;
  gc_store(&pair(fresh)->rest, *root); // A store with the write barrier.
  *root = fresh;
}

int main(void) {
  const char *error = gc_start(&(GcConfig){.max_heap_bytes = 8 << 20});
  if (error != NULL) {
    fprintf(stderr, "%s\n", error);
    return EXIT_FAILURE;
  }
  pair_type = gc_type_define(&(GcType){.name = "Pair",
                                       .size_bytes = sizeof(Pair),
                                       .reference_count = 2,
                                       .reference_offsets = (uint32_t[]){offsetof(Pair, first), offsetof(Pair, rest)}});
  static GcHooks hooks = {.visit_roots = visit_roots};
  gc_add_hooks(&hooks);
  gc_attach(&self, 1);

  for (long round = 0; round < 1000000; round++) {
    list = GC_NULL;
    for (long number = 1; number <= 10; number++)
      push(&list, number);
    if (round % 1000 == 0) {
      push(&kept, round);
      gc_store(&pair(kept)->first, list);
    }
  }

  long sum = 0;
  for (GcRef outer = kept; outer != GC_NULL; outer = pair(outer)->rest)
    for (GcRef inner = pair(outer)->first; inner != GC_NULL; inner = pair(inner)->rest)
      sum += pair(inner)->number;
  printf("sum %ld after %lu young collections\n", sum, (unsigned long)gc_statistics().collections[GC_YOUNG]);
  gc_detach(&self);
  return EXIT_SUCCESS;
}
