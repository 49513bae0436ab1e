// One hash table has all the queues, by the identity hash of the monitor. Each bucket is a ring in the order of
// arrival, and there are at least half as many buckets as waiters.
#include "vm/virtual_threads/waiters.h"

#include "vm/runtime/library/java_objects.h"

enum { FIRST_BUCKET_COUNT = 64 };

static Lock lock = LOCK_OF_RANK(VIRTUAL_WAITERS);
static Handle buckets; // An Object[], whose length is a power of two.
static _Atomic int32_t bucket_count, count;

void waiters_lock(void) { lock_take(&lock); }
void waiters_unlock(void) { lock_release(&lock); }
bool waiters_are_none(void) { return count == 0; }

GcRef waiter_get(GcRef waiter, WaiterPart part) { return array_references(waiter)[part]; }
void waiter_set(GcRef waiter, WaiterPart part, GcRef value) { gc_store(array_references(waiter) + part, value); }

static bool is_awaiting_notify(GcRef waiter) { return waiter_get(waiter, WAITER_AWAITS_NOTIFY) != GC_NULL; }

static GcRef *bucket_for(GcRef monitor, bool awaits_notify) {
  uint32_t hash = 2 * gc_mark_hash(gc_mark(monitor)) + awaits_notify;
  return array_references(handle_get(buckets)) + (hash & (uint32_t)(bucket_count - 1));
}

static GcRef *bucket_of(GcRef waiter) {
  return bucket_for(waiter_get(waiter, WAITER_MONITOR), is_awaiting_notify(waiter));
}

static void join(GcRef earlier, GcRef later) {
  waiter_set(earlier, WAITER_NEXT, later);
  waiter_set(later, WAITER_PREVIOUS, earlier);
}

static void add_to_ring(GcRef waiter) {
  GcRef *first = bucket_of(waiter);
  if (*first == GC_NULL)
    gc_store(first, waiter);
  else
    join(waiter_get(*first, WAITER_PREVIOUS), waiter);
  join(waiter, *first);
}

void waiters_append(GcRef waiter) {
  add_to_ring(waiter);
  count++;
}

void waiters_remove(GcRef waiter) {
  GcRef *first = bucket_of(waiter), next = waiter_get(waiter, WAITER_NEXT);
  if (*first == waiter)
    gc_store(first, next == waiter ? GC_NULL : next);
  join(waiter_get(waiter, WAITER_PREVIOUS), next);
  waiter_set(waiter, WAITER_NEXT, GC_NULL);
  waiter_set(waiter, WAITER_PREVIOUS, GC_NULL);
  count--;
}

GcRef waiters_take(GcRef monitor, bool awaits_notify) {
  GcRef first = *bucket_for(monitor, awaits_notify);
  for (GcRef each = first; each != GC_NULL;) {
    if (waiter_get(each, WAITER_MONITOR) == monitor && is_awaiting_notify(each) == awaits_notify) {
      waiters_remove(each);
      return each;
    }
    each = waiter_get(each, WAITER_NEXT) == first ? GC_NULL : waiter_get(each, WAITER_NEXT);
  }
  return GC_NULL;
}

static void move_to(GcRef larger) {
  if (!buckets.slot)
    buckets = global_handle_new(GLOBAL_VM, GC_NULL);
  GcRef old = handle_get(buckets);
  int32_t old_count = bucket_count;
  handle_set(buckets, larger);
  bucket_count = gc_array_length(larger);
  for (int32_t i = 0; i < old_count; i++)
    for (GcRef first = array_references(old)[i], each = first; each != GC_NULL;) {
      GcRef next = waiter_get(each, WAITER_NEXT);
      add_to_ring(each);
      each = next == first ? GC_NULL : next;
    }
}

bool waiter_new(Thread *t, Handle monitor, Handle out) {
  if (count >= 2 * bucket_count) {
    TRY(jdk_array_new(t, JDK_OBJECT, bucket_count ? 4 * bucket_count : FIRST_BUCKET_COUNT, out));
    waiters_lock();
    if (gc_array_length(handle_get(out)) > bucket_count)
      move_to(handle_get(out));
    waiters_unlock();
  }
  TRY(jdk_array_new(t, JDK_OBJECT, WAITER_PARTS, out));
  object_hash(t, handle_get(monitor));
  waiter_set(handle_get(out), WAITER_THREAD, t->current);
  waiter_set(handle_get(out), WAITER_MONITOR, handle_get(monitor));
  return true;
}
