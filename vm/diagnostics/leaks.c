// Tells the leak finder what only the VM knows, and chooses the moments to ask it.
//
// The end of a run comes in steps, and each step destroys evidence: an OutOfMemoryError unwinds the frames that hold
// its cause, main's locals go when it returns, and shutdown hooks empty their caches. So the first step searches, and a
// later one searches again only if the program has done real work since.
#include "vm/diagnostics/leaks.h"

#include "profiler/leaks/chain_text.h"
#include "profiler/leaks/finder.h"
#include "profiler/leaks/ledger.h"
#include "profiler/leaks/sampler.h"
#include "profiler/recorder.h"
#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/diagnostics/describe.h"
#include "vm/diagnostics/leak_host.h"
#include "vm/diagnostics/native_hooks.h"
#include "vm/runtime/heap/handle.h"
#include "vm/runtime/heap/heap.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/threads/thread.h"

enum {
  REAL_WORK_SHARE = 16,      // One part in so many of all that was allocated,
  REAL_WORK_BYTES = 1 << 20, // and at least this.
  REST_FACTOR = 10, // A program that survives a full heap again and again runs so much longer than it is searched.
  MAX_CAUSES = 16,
};

static atomic_bool searching_at_end, exiting;

// These change only while the world is stopped.
static uint64_t searched_at_bytes; // By the last search at an end. 0 if there was none.
static int64_t rest_until_nanos;
static Findings *full_heap; // Of the last time that the heap was full, until it is printed.
static uint64_t full_at_bytes;
static uint64_t failed_request_bytes; // The request that failed then.

// The world is stopped.
static void search(const char *trigger, Findings *findings) {
  leak_host_install();
  leak_finder_search(&(LeakQuestion){trigger, options.leak_why, options.leak_keys}, findings);
}

static void search_and_forget(const char *trigger) {
  AUTO_FREE Findings *findings = memory_allocate(1, sizeof *findings);
  search(trigger, findings);
  findings_free(findings);
}

static bool has_worked_since_last_search(void) {
  uint64_t now_bytes = gc_allocated_bytes(), since_bytes = now_bytes - searched_at_bytes;
  return searched_at_bytes == 0 || (since_bytes > now_bytes / REAL_WORK_SHARE && since_bytes > REAL_WORK_BYTES);
}

static void search_at_end(Thread *t, const char *trigger) {
  heap_await_reference_handler(t); // Or a backlog of finalizers would be in two places.
  threads_stop(t);
  if (sampler_is_running() && has_worked_since_last_search()) {
    search_and_forget(trigger);
    searched_at_bytes = gc_allocated_bytes();
  }
  threads_resume(t);
  recorder_flush();
}

static void stop_following(void) {
  ledger_close();
  sampler_stop();
  leak_host_forget_references();
}

void leaks_library_loaded(void) { native_hooks_install(); }
void *leaks_function_found(void *function) { return native_hooks_replace(function); }

void leaks_start(Thread *t, bool at_end) {
  threads_stop(t);
  stop_following();
  leak_host_install();
  ledger_open(&leak_host_stacks);
  sampler_start(at_end ? SAMPLER_DENSE : SAMPLER_SPARSE, &leak_host_stacks);
  searching_at_end = at_end;
  searched_at_bytes = 0;
  threads_resume(t);
  thread_enter_native(t);
  native_hooks_install();
  thread_leave_native(t);
}

void leaks_stop(Thread *t) {
  threads_stop(t);
  stop_following();
  searching_at_end = false;
  threads_resume(t);
}

void leaks_record(Thread *t) {
  threads_stop(t);
  if (sampler_is_running())
    search_and_forget("when the recording was dumped");
  threads_resume(t);
}

// A program may call another's main method, and the launcher of source files is itself a main method.
static bool is_outermost_main(const Thread *t) {
  FrameWalker walker = frame_walker_start(&t->stack);
  for (bool top = true; frame_walker_next(&walker); top = false)
    if (!top && !java_is_library(walker.method->holder->binary_name))
      return false;
  return true;
}

void leaks_main_returning(Thread *t) {
  if (searching_at_end && is_outermost_main(t))
    search_at_end(t, "at the end of main");
}

void leaks_exiting(Thread *t) {
  exiting = true;
  if (searching_at_end)
    search_at_end(t, "at exit");
}

bool leaks_is_exiting(void) { return exiting; }

static const char *const ERROR_TRIGGER = "at the OutOfMemoryError";

// Threads that fail together come here one by one, and by the second the first may have let go of what filled the heap.
// So a search stands until the program has allocated as much again as it found.
static void search_full_heap(uint64_t request_bytes) {
  bool is_same_error = full_heap && gc_allocated_bytes() - full_at_bytes < full_heap->search.live_bytes / 2;
  int64_t start_nanos = recorder_now_nanos();
  if (is_same_error || start_nanos < rest_until_nanos)
    return;
  if (full_heap)
    findings_free(full_heap);
  else
    full_heap = memory_allocate(1, sizeof *full_heap);
  search(ERROR_TRIGGER, full_heap);
  failed_request_bytes = request_bytes;
  searched_at_bytes = full_at_bytes = gc_allocated_bytes();
  rest_until_nanos = start_nanos + (REST_FACTOR + 1) * (recorder_now_nanos() - start_nanos);
}

static bool is_search_recent(void) { return gc_allocated_bytes() - full_at_bytes < gc_usage().max_bytes; }

// Other threads may allocate any amount while this one unwinds, so it goes by its own count. 0 if it has not failed.
static _Thread_local uint64_t own_bytes_at_error;

void leaks_out_of_memory(Thread *t) {
  heap_dump_on_full_space(t, "Java heap space");
  threads_stop(t);
  search_full_heap(t->mutator.refused_bytes);
  own_bytes_at_error = is_search_recent() ? gc_mutator_allocated_bytes(&t->mutator) : 0;
  threads_resume(t);
  recorder_flush();
}

void leaks_out_of_other_memory(Thread *t) {
  if (searching_at_end)
    search_at_end(t, ERROR_TRIGGER);
}

static void print_full_heap(const Findings *found, FILE *out) {
  const Holder *largest = found->holders;
  while (largest < found->holders + found->count && largest->chains.count == 0)
    largest++;
  uint64_t limit_bytes = gc_usage().max_bytes, live_bytes = found->search.live_bytes;
  if (found->search.problem) {
    fprintf(out, "Tenure could not search the full heap: %s.\n", found->search.problem);
  } else if (live_bytes < limit_bytes / 10 && failed_request_bytes > limit_bytes / 4) {
    fprintf(out, "Only %s of the heap's %s were alive, so the failed request for %s was itself too large.\n",
            text_bytes(live_bytes).chars, text_bytes(limit_bytes).chars, text_bytes(failed_request_bytes).chars);
  } else if (live_bytes < limit_bytes / 10) {
    fprintf(out, "The heap's %s were full, but another thread let go of nearly all of that before Tenure could look.\n",
            text_bytes(limit_bytes).chars);
  } else if (largest < found->holders + found->count) {
    fprintf(out, "Of the %s that were alive, this chain held the most, %s in %s objects:\n",
            text_bytes(live_bytes).chars, text_bytes(largest->retained_bytes).chars,
            text_count(largest->objects).chars);
    chain_text_print(largest->chains.items, true, out);
    if (!sampler_is_running())
      fputs("Run the program with `tenure leaks` to see where they were allocated and how fast they grew.\n", out);
  }
}

// The error may have come wrapped, from another thread or from a class initializer.
static bool is_out_of_memory(GcRef throwable) {
  for (int depth = 0; throwable != GC_NULL && depth < MAX_CAUSES; depth++) {
    if (object_is_a(throwable, JDK_OUT_OF_MEMORY_ERROR))
      return true;
    throwable = *(GcRef *)jdk_field_address(throwable, JDK_THROWABLE_CAUSE);
  }
  return false;
}

void leaks_uncaught(Thread *t, Handle exception) {
  if (!is_out_of_memory(handle_get(exception)))
    return;
  ThreadDescription thread;
  RECORD(OutOfMemory, .event_thread = describe_thread(t, &thread));
  threads_stop(t);
  bool is_same_error =
      is_search_recent() ||
      (own_bytes_at_error != 0 && gc_mutator_allocated_bytes(&t->mutator) - own_bytes_at_error < gc_usage().max_bytes);
  if (full_heap && full_heap->scratch.start && is_same_error) {
    print_full_heap(full_heap, console_err());
    scratch_close(&full_heap->scratch);
  }
  threads_resume(t);
}
