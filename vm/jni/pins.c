// The collector counts pins; this file remembers who took them. While its native call runs, a pin is just an entry in
// the thread's own stack of pins, and is added to the collector's count only for the length of a collection. One that
// outlives the call is a *stray*, which any later call may release. It is counted for good, and has its place written
// down: the Java stack is still the same when the call returns.
#include "vm/jni/pins.h"

#include "gc/base/lock.h"
#include "gc/base/memory.h"
#include "profiler/recorder.h"
#include "vm/base/console.h"
#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/threads/thread_dump.h"

// The strays that one thread left at one Java stack, on arrays of one type. It goes with the last of them.
typedef struct Site {
  char *description, *method, *thread;
  GcTypeId type;
  uint32_t count;
  struct Site *next;
} Site;

typedef struct {
  GcRef array;
  Site *site;
} Stray;

static Site *sites;
static LIST_OF(Stray) strays; // Oldest first.
static Lock sites_lock = LOCK_OF_RANK(PIN_SITES);

static PinCounts ended_threads; // Guarded by the list of threads.

static void count_one(_Atomic uint64_t *counter) {
  atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + 1, memory_order_relaxed);
}

static void record_imbalance(const char *problem, const Site *site) {
  ClassDescription room;
  RECORD(PinImbalance, .event_thread = &(RecordedThread){.os_name = site->thread, .java_name = site->thread},
         .problem = problem, .site = site->method, .count = site->count,
         .object_class = recorder_describe_type(site->type, &room));
}

static bool take_out(PinStack *stack, GcRef array) {
  for (uint32_t i = stack->count; i--;) {
    if (stack->items[i] == array) {
      stack->items[i] = stack->items[--stack->count];
      return true;
    }
  }
  return false;
}

void pins_take(Thread *t, GcRef array) {
  LIST_ADD(&t->pins, array);
  count_one(&t->pins_taken);
}

// Where the thread is now, with a count of none. The caller frees the texts.
static Site site_here(const Thread *t, GcRef array) {
  FrameWalker top = frame_walker_start(&t->stack);
  Site site = {.thread = thread_name(t), .type = gc_type_id(array)};
  site.method = frame_walker_next(&top) ? method_to_text(top.method) : memory_format("an attached thread's C code");
  size_t size_bytes;
  FILE *out = memory_stream(&site.description, &size_bytes);
  AUTO_FREE char *type = descriptor_to_source(class_of(array)->name);
  print_line(out, "on %s, taken in %s by thread \"%s\"", type, site.method, site.thread);
  thread_print_frames(out, t);
  fclose(out);
  return site;
}

static void site_free_texts(const Site *site) {
  free(site->description);
  free(site->method);
  free(site->thread);
}

// The link to the listed site that reads the same, or else the end of the list.
static Site **site_find(const Site *site) {
  Site **link = &sites;
  while (*link && strcmp((*link)->description, site->description) != 0)
    link = &(*link)->next;
  return link;
}

static Site *site_add_stray(Site here) {
  Site **link = site_find(&here);
  if (*link) {
    site_free_texts(&here);
  } else {
    *link = memory_resize(NULL, 1, sizeof here);
    **link = here;
  }
  (*link)->count++;
  return *link;
}

static void site_remove_stray(Site *site) {
  if (--site->count > 0)
    return;
  *site_find(site) = site->next;
  site_free_texts(site);
  free(site);
}

// Pins nest, so a release belongs to the newest pin on its array.
static bool release_stray(GcRef array) {
  lock_take(&sites_lock);
  size_t end = strays.count;
  while (end > 0 && strays.items[end - 1].array != array)
    end--;
  if (end > 0) {
    gc_unpin(array);
    site_remove_stray(strays.items[end - 1].site);
    memmove(&strays.items[end - 1], &strays.items[end], (strays.count-- - end) * sizeof(Stray));
  }
  lock_release(&sites_lock);
  return end > 0;
}

void pins_release(Thread *t, GcRef array, const char *function) {
  if (!take_out(&t->pins, array) && !release_stray(array)) {
    Site site = site_here(t, array);
    site.count = 1;
    record_imbalance("released without a pin", &site);
    fatal("unbalanced %s in %s: it holds no pin on this %s", function, site.method,
          descriptor_to_source(class_of(array)->name));
  }
  count_one(&t->pins_released);
}

void pins_outlive_call(Thread *t, uint32_t outer_count) {
  lock_take(&sites_lock);
  while (t->pins.count > outer_count) {
    GcRef array = t->pins.items[--t->pins.count];
    gc_pin(array);
    LIST_ADD(&strays, (Stray){array, site_add_stray(site_here(t, array))});
  }
  lock_release(&sites_lock);
}

void pins_thread_ending(Thread *t) {
  if (t->pins_taken == 0 && t->pins_released == 0)
    return;
  pins_outlive_call(t, 0);
  threads_lock();
  ended_threads.taken += atomic_exchange(&t->pins_taken, 0);
  ended_threads.released += atomic_exchange(&t->pins_released, 0);
  threads_unlock();
}

PinCounts pins_count(void) {
  threads_lock();
  PinCounts counts = ended_threads;
  for (const Thread *each = threads_first(); each; each = each->next) {
    counts.released += each->pins_released;
    counts.taken += each->pins_taken;
  }
  threads_unlock();
  return counts;
}

void pins_report_unbalanced(void) {
  lock_take(&sites_lock);
  for (const Site *site = sites; site; site = site->next) {
    fprintf(console_err(), "Warning: %u unbalanced %s never released, %s", site->count,
            site->count == 1 ? "pin was" : "pins were", site->description);
    record_imbalance("never released", site);
  }
  lock_release(&sites_lock);
}
