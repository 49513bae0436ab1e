// Tells the leak finder what only the VM knows, and chooses the moments to ask it.
//
// The end of a run comes in steps, and each step destroys evidence: an OutOfMemoryError unwinds the frames that hold
// its cause, main's locals go when it returns, and shutdown hooks empty their caches. So the first step searches, and a
// later one searches again only if the program has done real work since.
#include "vm/diagnostics/leaks.h"

#include "profiler/leaks/chain_text.h"
#include "profiler/leaks/finder.h"
#include "profiler/leaks/sampler.h"
#include "profiler/recorder.h"
#include "vm/diagnostics/describe.h"
#include "vm/diagnostics/heap_dump.h"
#include "vm/runtime/heap/handle.h"
#include "vm/runtime/loading/loader.h"

enum {
  REAL_WORK_SHARE = 16,      // One part in so many of all that was allocated,
  REAL_WORK_BYTES = 1 << 20, // and at least this.
  REST_FACTOR = 10, // A program that survives a full heap again and again runs so much longer than it is searched.
};

static atomic_bool searching_at_end;

// These change only while the world is stopped.
static uint64_t started_at_bytes;
static uint64_t searched_at_bytes; // By the last search at an end. 0 if there was none.
static int64_t rest_until_nanos;
static Findings last;
static bool last_explains_error; // It is of an OutOfMemoryError, and not printed yet.

static bool is_own_code(const Class *class) {
  return class->loader != &boot_loader && !describe_is_dependency(class) && !chain_name_is_library(class->binary_name);
}

static uint64_t stack_fingerprint(GcMutator *mutator) {
  uint64_t hash = 0;
  const Class *previous = NULL;
  FrameWalker walker = frame_walker_start(&((Thread *)mutator)->stack);
  for (int left = RECORDER_MAX_FRAMES; left > 0 && frame_walker_next(&walker);) {
    if (walker.method->traits & METHOD_HIDDEN)
      continue;
    hash = (hash + ((uintptr_t)walker.method << 16) + walker.bci) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
    if (--left > SAMPLER_CALLERS && walker.method->holder != previous && is_own_code(walker.method->holder))
      left = SAMPLER_CALLERS;
    previous = walker.method->holder;
  }
  return hash;
}

static void name_root(const GcRoot *root, GcName *name) {
  const Method *method = root->detail;
  if (root->kind == GC_ROOT_STACK && method)
    snprintf(name->text, sizeof name->text, "local variable in %s.%.*s", method->holder->binary_name,
             SYMBOL_ARGS(method_name(method)));
}

// The JDK's loaders for reflection and for source files come and go by themselves.
static bool may_be_leaked(const Loader *loader) {
  GcRef object = loader_object(loader);
  return !loader->permanent && !loader->is_reflection && object != GC_NULL &&
         !class_is_in(class_of(object), JDK_SOURCE_LAUNCHER_PACKAGE);
}

// The caller frees the items.
static Samples list_loaders(void) {
  Samples loaders = {.start.at = started_at_bytes, .end.at = gc_allocated_bytes(), .interval_bytes = 1};
  size_t most = 0;
  for (const Loader *loader = loader_first(); loader; loader = loader->next)
    most++;
  loaders.items = memory_allocate(most, sizeof *loaders.items);
  for (const Loader *loader = loader_first(); loader; loader = loader->next)
    if (may_be_leaked(loader))
      loaders.items[loaders.count++] =
          (Sample){.object = loader_object(loader), .weight_bytes = 1, .born.at = loader->created_at_bytes};
  return loaders;
}

// The world is stopped.
static void search(const char *trigger) {
  LeakQuestion question = {
      .trigger = trigger, .name_root = name_root, .describe_thread = describe_thread_object, .loaders = list_loaders()};
  findings_free(&last);
  last_explains_error = false;
  leak_finder_search(&question, &last);
  free(question.loaders.items);
}

static bool has_worked_since_last_search(void) {
  uint64_t now_bytes = gc_allocated_bytes(), since_bytes = now_bytes - searched_at_bytes;
  return searched_at_bytes == 0 || (since_bytes > now_bytes / REAL_WORK_SHARE && since_bytes > REAL_WORK_BYTES);
}

static void search_at_end(Thread *t, const char *trigger) {
  threads_stop(t);
  if (sampler_is_running() && has_worked_since_last_search()) {
    search(trigger);
    searched_at_bytes = gc_allocated_bytes();
  }
  threads_resume(t);
  recorder_flush();
}

void leaks_start(Thread *t, bool at_end) {
  threads_stop(t);
  sampler_stop();
  sampler_start(at_end ? SAMPLER_DENSE : SAMPLER_SPARSE, stack_fingerprint);
  searching_at_end = at_end;
  searched_at_bytes = 0;
  started_at_bytes = gc_allocated_bytes();
  threads_resume(t);
}

void leaks_stop(Thread *t) {
  threads_stop(t);
  sampler_stop();
  searching_at_end = false;
  threads_resume(t);
}

void leaks_record(Thread *t) {
  threads_stop(t);
  if (sampler_is_running())
    search("when the recording was dumped");
  threads_resume(t);
}

// A program may call another's main method, and the launcher of source files is itself a main method.
static bool is_outermost_main(const Thread *t) {
  FrameWalker walker = frame_walker_start(&t->stack);
  for (bool top = true; frame_walker_next(&walker); top = false)
    if (!top && !chain_name_is_library(walker.method->holder->binary_name))
      return false;
  return true;
}

void leaks_main_returning(Thread *t) {
  if (searching_at_end && is_outermost_main(t))
    search_at_end(t, "at the end of main");
}

void leaks_exiting(Thread *t) {
  if (searching_at_end)
    search_at_end(t, "at exit");
}

void leaks_out_of_memory(Thread *t) {
  heap_dump_on_out_of_memory(t);
  threads_stop(t);
  int64_t start_nanos = recorder_now_nanos();
  if (start_nanos >= rest_until_nanos) {
    search("at the OutOfMemoryError");
    last_explains_error = true;
    searched_at_bytes = gc_allocated_bytes();
    rest_until_nanos = start_nanos + (REST_FACTOR + 1) * (recorder_now_nanos() - start_nanos);
  }
  threads_resume(t);
  recorder_flush();
}

static void print_full_heap(const Findings *found) {
  const Holder *largest = found->holders;
  uint64_t limit_bytes = gc_usage().max_bytes;
  if (found->search.problem) {
    fprintf(stderr, "Tenure could not search the full heap: %s.\n", found->search.problem);
  } else if (found->search.live_bytes < limit_bytes / 10) {
    fprintf(stderr, "Only %s of the heap's %s were alive, so the failed request was itself too large.\n",
            text_bytes(found->search.live_bytes).chars, text_bytes(limit_bytes).chars);
  } else if (found->count > 0) {
    fprintf(stderr, "Of the %s that were alive, this chain held the most, %s in %s objects:\n",
            text_bytes(found->search.live_bytes).chars, text_bytes(largest->retained_bytes).chars,
            text_count(largest->objects).chars);
    chain_text_print(largest->chains.items, stderr);
    if (!sampler_is_running())
      fputs("Run the program with `tenure leaks` to see where they were allocated and how fast they grew.\n", stderr);
  }
}

void leaks_uncaught(Thread *t, Handle exception) {
  if (class_of(handle_get(exception)) != jdk_loaded_class(JDK_OUT_OF_MEMORY_ERROR))
    return;
  threads_stop(t);
  if (last_explains_error &&
      gc_allocated_bytes() - searched_at_bytes < gc_usage().max_bytes) // Else it is about another error.
    print_full_heap(&last);
  last_explains_error = false;
  threads_resume(t);
}
