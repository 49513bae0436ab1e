// The mark word has no room for a count, so counts are in a hash table. Its keys stay valid because what is pinned
// does not move.
//
// A counter is one atomic word that holds the reference and the count, so pinning an object again, and every release,
// is one compare-and-swap. Only giving an object a counter takes a lock. A counter at zero may be taken over for
// another object, but is unlinked only while the world is stopped, so a search needs no protection.
#include "gc/pin_counter.h"

#include "gc/base/lock.h"
#include "gc/memory.h"

#include <stdlib.h>

enum { BUCKET_BITS = 12, BUCKETS = 1 << BUCKET_BITS };

typedef struct Counter {
  _Atomic uint64_t word; // The reference, above the count.
  struct Counter *next;
} Counter;

static Counter *_Atomic buckets[BUCKETS];
static Lock lock = LOCK_OF_RANK(GC_PINS);
static size_t counter_count; // Lets a program that never pins leave the table untouched.

static uint64_t word_of(GcRef object, uint32_t count) { return (uint64_t)object << 32 | count; }
static GcRef object_in(uint64_t word) { return (GcRef)(word >> 32); }
static uint32_t count_in(uint64_t word) { return (uint32_t)word; }

static Counter *_Atomic *bucket_of(GcRef object) { return &buckets[object * 0x9E3779B1U >> (32 - BUCKET_BITS)]; }

// Returns false if the object has no counter, or if the count would fall below zero.
static inline bool try_add(GcRef object, int32_t change) {
  for (Counter *counter = *bucket_of(object); counter != NULL; counter = counter->next) {
    uint64_t word = counter->word;
    while (object_in(word) == object) {
      if (change < 0 && count_in(word) == 0)
        return false;
      if (change > 0 && count_in(word) == UINT32_MAX)
        gc_fatal("pin count overflow: a %s is pinned %u times", gc_type_name(gc_type_id(object)).text, UINT32_MAX);
      if (atomic_compare_exchange_weak(&counter->word, &word, word + (uint64_t)change))
        return true;
    }
  }
  return false;
}

static void start_counter(GcRef object) {
  Counter *_Atomic *bucket = bucket_of(object);
  for (Counter *counter = *bucket; counter != NULL; counter = counter->next) {
    uint64_t word = counter->word;
    if (count_in(word) == 0 && atomic_compare_exchange_strong(&counter->word, &word, word_of(object, 1)))
      return;
  }
  Counter *counter = memory_allocate(1, sizeof *counter);
  counter->word = word_of(object, 1);
  counter->next = *bucket;
  *bucket = counter;
  counter_count++;
}

void gc_pin(GcRef object) {
  CHECK(object != GC_NULL, "null cannot be pinned");
  if (try_add(object, 1))
    return;
  lock_take(&lock);
  if (!try_add(object, 1))
    start_counter(object);
  lock_release(&lock);
}

void gc_unpin(GcRef object) {
  if (!try_add(object, -1))
    gc_fatal("unbalanced unpin: the object at %p is not pinned", gc_address(object));
}

uint32_t gc_pin_count(GcRef object) {
  for (const Counter *counter = *bucket_of(object); counter != NULL; counter = counter->next) {
    uint64_t word = counter->word;
    if (object_in(word) == object)
      return count_in(word);
  }
  return 0;
}

void gc_pins_visit(GcRootVisitor *visitor) {
  for (size_t i = 0; counter_count != 0 && i < BUCKETS; i++)
    for (const Counter *counter = buckets[i]; counter != NULL; counter = counter->next)
      if (count_in(counter->word) != 0)
        visitor->visit(visitor, &(GcRef){object_in(counter->word)}, &(GcRoot){.kind = GC_ROOT_PIN});
}

size_t gc_pins_sweep(void) {
  for (size_t i = 0; counter_count != 0 && i < BUCKETS; i++) {
    Counter *first = buckets[i];
    for (Counter **link = &first; *link != NULL;) {
      Counter *counter = *link;
      if (count_in(counter->word) != 0) {
        link = &counter->next;
        continue;
      }
      *link = counter->next;
      atomic_store_explicit(&buckets[i], first, memory_order_relaxed);
      free(counter);
      counter_count--;
    }
  }
  return counter_count;
}
