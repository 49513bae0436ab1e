// The workloads on Tenure's collector, through its public headers. Each thread keeps its roots on a stack.
#include "gc/gc.h"

#include <pthread.h>

enum { MOST_THREADS = 8, MOST_ROOTS = 128 };

typedef GcRef Ref;
#define NONE GC_NULL

typedef struct {
  GcMark mark;
  Ref left, right;
  int32_t i, j;
} Node;

typedef struct {
  GcMark mark;
  Ref next, value;
  uint64_t key;
} Entry;

typedef struct Thread {
  _Alignas(64) GcMutator mutator;
  Ref *top; // Roots fill [roots, top).
  Ref roots[MOST_ROOTS];
  uint64_t (*body)(struct Thread *thread);
  uint64_t result;
} Thread;

static Thread all_threads[MOST_THREADS];
static GcTypeId node_type, entry_type, array_type, bytes_type;

typedef struct {
  Thread *thread;
  Ref *slot;
} Root;

static inline Root push_root(Thread *thread, Ref object) {
  *thread->top = object;
  return (Root){thread, thread->top++};
}

static inline void pop_root(const Root *root) { root->thread->top = root->slot; }

#define ROOT(thread, name, value) \
  Root name##_root __attribute__((cleanup(pop_root))) = push_root(thread, value); \
  const Ref *const name = name##_root.slot

static inline void *at(Ref object) { return gc_address(object); }
static inline Ref *elements(Ref array) { return gc_array_elements(array); }
static inline uint8_t *bytes_of(Ref array) { return gc_array_elements(array); }
static inline void store(Ref *field, Ref value) { gc_store(field, value); }

static inline Ref allocated(Ref object) {
  CHECK(object != NONE, "out of memory");
  return object;
}

static inline Ref new_record(Thread *thread, GcTypeId type, size_t size_bytes) {
  Ref object = gc_try_allocate(&thread->mutator, type, size_bytes);
  return object != NONE ? object : allocated(gc_allocate(&thread->mutator, type));
}

static inline Ref new_node(Thread *thread) { return new_record(thread, node_type, sizeof(Node)); }
static inline Ref new_entry(Thread *thread) { return new_record(thread, entry_type, sizeof(Entry)); }

static inline Ref new_array(Thread *thread, uint32_t length) {
  return allocated(gc_allocate_array(&thread->mutator, array_type, (int32_t)length));
}

static inline Ref new_bytes(Thread *thread, uint32_t length) {
  return allocated(gc_allocate_array(&thread->mutator, bytes_type, (int32_t)length));
}

static void visit_roots(GcHooks *self, GcRootVisitor *visitor) {
  (void)self;
  for (Thread *thread = all_threads; thread < all_threads + MOST_THREADS && thread->top != NULL; thread++)
    for (Ref *slot = thread->roots; slot < thread->top; slot++)
      visitor->visit(visitor, slot, &(GcRoot){.kind = GC_ROOT_STACK});
}

static GcTypeId define_record(uint32_t size_bytes, uint32_t first, uint32_t second) {
  return gc_type_define(
      &(GcType){.size_bytes = size_bytes, .reference_count = 2, .reference_offsets = (uint32_t[]){first, second}});
}

// A size of 0 gives the default settings.
static Thread *start_heap(size_t heap_bytes) {
  static GcHooks hooks = {.visit_roots = visit_roots};
  const char *error = gc_start(&(GcConfig){.max_heap_bytes = heap_bytes, .initial_heap_bytes = heap_bytes});
  CHECK(error == NULL, "%s", error);
  node_type = define_record(sizeof(Node), offsetof(Node, left), offsetof(Node, right));
  entry_type = define_record(sizeof(Entry), offsetof(Entry, next), offsetof(Entry, value));
  array_type = gc_type_define(&(GcType){.kind = GC_KIND_REFERENCE_ARRAY});
  bytes_type = gc_type_define(&(GcType){.kind = GC_KIND_DATA_ARRAY});
  for (size_t i = 0; i < MOST_THREADS; i++)
    all_threads[i].top = all_threads[i].roots;
  gc_add_hooks(&hooks);
  gc_attach(&all_threads[0].mutator, 0);
  return &all_threads[0];
}

static void *run_body(void *argument) {
  Thread *thread = argument;
  gc_attach(&thread->mutator, (uint64_t)(thread - all_threads));
  thread->result = thread->body(thread);
  gc_detach(&thread->mutator);
  return NULL;
}

static uint64_t run_threads(Thread *self, size_t count, uint64_t (*body)(Thread *thread)) {
  pthread_t ids[MOST_THREADS];
  uint64_t sum = 0;
  gc_enter_native(&self->mutator);
  for (size_t i = 1; i <= count; i++) {
    all_threads[i].body = body;
    CHECK(pthread_create(&ids[i], NULL, run_body, &all_threads[i]) == 0, "no thread");
  }
  for (size_t i = 1; i <= count; i++) {
    pthread_join(ids[i], NULL);
    sum += all_threads[i].result;
  }
  gc_leave_native(&self->mutator);
  return sum;
}

static void at_peak(void) {} // The heap's size comes from Boehm's live size, not from Tenure's.

static uint64_t longest_pause_nanos(void) { return gc_statistics().longest_pause_nanos; }

#include "bench/gc/workloads.h"
