// The workloads on the Boehm-Demers-Weiser collector, set up for its best: thread-local allocation, parallel marking,
// no padding for interior pointers, atomic allocation for bytes, the whole heap from the start, and roots that cost
// nothing. Its objects have no header.
//
// A heap size of 0 leaves the size to it. With -1 it measures instead: it prints the most bytes that were alive at a
// workload's peak.
#define GC_THREADS
#include <gc.h>
#include <gc/gc_mark.h>

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_THREADS = 8 };

typedef void *Ref;
#define NONE NULL

typedef struct {
  Ref left, right;
  int32_t i, j;
} Node;

typedef struct {
  Ref next, value;
  uint64_t key;
} Entry;

typedef struct Thread {
  uint64_t (*body)(struct Thread *thread);
  uint64_t result;
} Thread;

#define ROOT(thread, name, value) const Ref name[] = {value}

static inline void *at(Ref object) { return object; }
static inline Ref *elements(Ref array) { return array; }
static inline uint8_t *bytes_of(Ref array) { return array; }
static inline void store(Ref *field, Ref value) { *field = value; }

static inline Ref allocated(const Thread *thread, Ref object) {
  (void)thread;
  if (object == NULL)
    abort();
  return object;
}

static inline Ref new_node(Thread *thread) { return allocated(thread, GC_MALLOC(sizeof(Node))); }
static inline Ref new_entry(Thread *thread) { return allocated(thread, GC_MALLOC(sizeof(Entry))); }
static inline Ref new_array(Thread *thread, uint32_t length) {
  return allocated(thread, GC_MALLOC(length * sizeof(Ref)));
}
static inline Ref new_bytes(Thread *thread, uint32_t length) { return allocated(thread, GC_MALLOC_ATOMIC(length)); }

static uint64_t pause_start_nanos, longest_nanos;
static size_t peak_live_bytes;
static int measuring;

static void time_pause(GC_EventType event) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  uint64_t nanos = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
  if (event == GC_EVENT_PRE_STOP_WORLD)
    pause_start_nanos = nanos;
  else if (event == GC_EVENT_POST_START_WORLD && nanos - pause_start_nanos > longest_nanos)
    longest_nanos = nanos - pause_start_nanos;
}

static void print_peak(void) { printf("%zu\n", peak_live_bytes); }

static Thread *start_heap(size_t heap_bytes) {
  static Thread main_thread;
  GC_set_all_interior_pointers(0);
  GC_INIT();
  GC_start_mark_threads();
  GC_set_on_collection_event(time_pause);
  measuring = heap_bytes == SIZE_MAX;
  if (measuring) {
    atexit(print_peak);
  } else if (heap_bytes != 0) {
    GC_set_max_heap_size(heap_bytes);
    GC_set_max_retries(2); // Otherwise it may give up at the cap without having collected.
    GC_expand_hp((heap_bytes - GC_get_heap_size()) & ~(size_t)0xFFFF);
  }
  return &main_thread;
}

static void *run_body(void *argument) {
  Thread *thread = argument;
  thread->result = thread->body(thread);
  return NULL;
}

static uint64_t run_threads(Thread *self, size_t count, uint64_t (*body)(Thread *thread)) {
  (void)self;
  pthread_t ids[MOST_THREADS];
  Thread threads[MOST_THREADS];
  uint64_t sum = 0;
  for (size_t i = 0; i < count; i++) {
    threads[i].body = body;
    if (pthread_create(&ids[i], NULL, run_body, &threads[i]) != 0)
      abort();
  }
  for (size_t i = 0; i < count; i++) {
    pthread_join(ids[i], NULL);
    sum += threads[i].result;
  }
  return sum;
}

static void add_object(void *object, size_t size_bytes, void *sum) {
  (void)object;
  *(size_t *)sum += size_bytes;
}

static void *count_live_bytes(void *unused) {
  size_t live_bytes = 0;
  GC_enumerate_reachable_objects_inner(add_object, &live_bytes);
  peak_live_bytes = live_bytes > peak_live_bytes ? live_bytes : peak_live_bytes;
  return unused;
}

static void at_peak(void) {
  if (!measuring)
    return;
  GC_gcollect();
  GC_call_with_alloc_lock(count_live_bytes, NULL);
}

static uint64_t longest_pause_nanos(void) { return longest_nanos; }

#include "bench/gc/workloads.h"
