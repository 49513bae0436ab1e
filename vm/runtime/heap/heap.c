// The collector calls one set of hooks here. Class loading and the diagnostics add sets of their own.
#include "vm/runtime/heap/heap.h"

#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/heap/handle.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/stress_options.h"
#include "vm/runtime/threads/park.h"
#include "vm/runtime/threads/replay.h"

#include <inttypes.h>
#include <malloc.h>
#include <sys/param.h>

// The Reference Handler has little else to do, and so it is the one that notices when the program is idle.
enum { IDLE_CHECK_MILLIS = 1000 };

// It trims C memory too, but not in a short run, and for at most a thousandth of the time.
enum { TRIM_SECONDS = 10, TRIM_SHARE = 1000, LATER_TOP_PAD_BYTES = 128 << 10 };

// A share of a large machine's memory is cut down to what 32-bit references can reach.
static const size_t LARGEST_SHARE_BYTES = (size_t)24 << 30;

static Thread *reference_handler; // Written in the VM, and read in collections.
static _Atomic bool handler_woken;

typedef struct {
  StackRootVisitor base;
  GcRootVisitor *visitor;
  GcRoot root;
  bool any_young;
} FrameRoots;

static void visit_frame_slot(StackRootVisitor *self, GcRef *slot, const Method *method) {
  FrameRoots *frames = (FrameRoots *)self;
  frames->root.detail = method;
  frames->any_young |= gc_is_young(*slot);
  frames->visitor->visit(frames->visitor, slot, &frames->root);
}

// Most threads of a server sleep through many young collections, which then need not read their stacks.
static void visit_frames(Thread *thread, GcRootVisitor *visitor) {
  if (visitor->young_only && thread->has_old_frames && gc_has_stayed_native(&thread->mutator))
    return;
  FrameRoots frames = {{visit_frame_slot}, visitor, {.kind = GC_ROOT_STACK, .mutator = &thread->mutator}, false};
  java_stack_visit_roots(&thread->stack, &frames.base);
  thread->has_old_frames = !frames.any_young;
}

static void visit_thread(Thread *thread, GcRootVisitor *visitor) {
  GcRoot root = {.kind = GC_ROOT_THREAD, .mutator = &thread->mutator};
  visitor->visit(visitor, &thread->object, &root);
  visitor->visit(visitor, &thread->current, &root);
  visit_frames(thread, visitor);
  root.kind = GC_ROOT_LOCAL;
  visitor->visit(visitor, &thread->exception, &root);
  handle_stack_visit(&thread->handles, visitor, &root);
  root.kind = GC_ROOT_MONITOR;
  visitor->visit(visitor, &thread->blocker, &root);
  visitor->visit(visitor, &thread->previous_owner, &root);
  for (LockRecord *record = thread->locks.base; record != thread->locks.top; record++)
    visitor->visit(visitor, &record->object, &root);
}

static void visit_roots(GcHooks *, GcRootVisitor *visitor) {
  global_handles_visit(GLOBAL_VM, visitor, &(GcRoot){.kind = GC_ROOT_GLOBAL, .name = "VM global"});
  global_handles_visit(GLOBAL_JNI, visitor, &(GcRoot){.kind = GC_ROOT_HANDLE, .name = "JNI global reference"});
  for (Thread *each = threads_first(); each; each = each->next)
    visit_thread(each, visitor);
}

static void visit_weak_roots(GcHooks *, GcRootVisitor *visitor) {
  global_handles_visit(GLOBAL_WEAK, visitor, &(GcRoot){.kind = GC_ROOT_GLOBAL, .name = "VM weak global"});
  global_handles_visit(GLOBAL_JNI_WEAK, visitor, &(GcRoot){.kind = GC_ROOT_HANDLE, .name = "JNI weak reference"});
  string_table_visit(visitor);
}

static void log_failure(uint64_t collection_id, const char *kind, const GcCopyFailure *failure) {
  if (!gc_copy_failure_has_failed(failure))
    return;
  GcFailureCause cause = 0;
  for (GcFailureCause each = 0; each < GC_FAILURE_CAUSE_COUNT; each++)
    if (failure->count_by_cause[each] > failure->count_by_cause[cause])
      cause = each;
  const Class *class = class_table[failure->types[0].type];
  AUTO_FREE char *array = class_is_array(class) ? descriptor_to_source(class->name) : NULL;
  log_line(LOG_GC,
           "GC(%" PRIu64 ") %s failed (%s): %" PRIu64 " objects, %" PRIu64 "B in all, first %" PRIu64
           "B, smallest %" PRIu64 "B, most often %s",
           collection_id, kind, gc_failure_cause_name(cause), failure->count, failure->total_bytes,
           failure->first_bytes, failure->smallest_bytes, array ? array : class->binary_name);
}

static void log_collection(const GcCollection *collection) {
  log_failure(collection->id, "Promotion", &collection->promotion_failure.copies);
  log_failure(collection->id, "Evacuation", &collection->evacuation_failure);
  log_line(LOG_GC, "GC(%" PRIu64 ") Pause %s (%s) %zuM->%zuM(%zuM) %.3fms", collection->id,
           collection->scope == GC_YOUNG ? "Young" : "Full", gc_cause_name(collection->cause),
           collection->before.used_bytes >> 20, collection->after.used_bytes >> 20,
           collection->after.committed_bytes >> 20, (double)(collection->end_nanos - collection->start_nanos) / 1e6);
}

// The collector does not know of the pins of running native calls by itself.
static void visit_running_pins(void (*visit)(GcRef array)) {
  for (const Thread *each = threads_first(); each; each = each->next)
    for (uint32_t i = 0; i < each->pins.count; i++)
      visit(each->pins.items[i]);
}

static void before_collection(GcHooks *, const GcCollection *collection) {
  visit_running_pins(gc_pin);
  stress_options_before_collection(collection);
}

static void after_collection(GcHooks *, const GcCollection *collection) {
  visit_running_pins(gc_unpin);
  stress_options_after_collection(collection);
  if (log_is_enabled(LOG_GC))
    log_collection(collection);
  if (reference_handler && gc_has_pending_references()) {
    parker_signal(&reference_handler->vm_parker);
    handler_woken = true;
  }
}

// Each of malloc's many arenas keeps the most memory that it has ever needed. As threads come and go among them, the
// sum would creep up for hours. The large steps by which they grow during the start would keep their tops from
// shrinking.
static void trim_c_memory(Thread *t) {
  static int64_t due_nanos;
  int64_t start_nanos = clock_monotonic_nanos();
  if (start_nanos < due_nanos)
    return;
  if (due_nanos != 0) {
    thread_enter_native(t);
    mallopt(M_TOP_PAD, LATER_TOP_PAD_BYTES);
    malloc_trim(0);
    thread_leave_native(t);
  }
  int64_t spent_nanos = clock_monotonic_nanos() - start_nanos;
  due_nanos = start_nanos + MAX((int64_t)TRIM_SECONDS * NANOS_PER_SECOND, TRIM_SHARE * spent_nanos);
}

void heap_await_pending_references(Thread *t) {
  reference_handler = t;
  while (!gc_has_pending_references()) {
    trim_c_memory(t);
    parker_wait(t, &t->vm_parker, options.stress_seed ? DEADLINE_NEVER : deadline_after_millis(IDLE_CHECK_MILLIS));
    gc_collect_if_idle(&t->mutator);
  }
}

void heap_await_reference_handler(Thread *t) {
  const Thread *handler = reference_handler;
  for (int millis = 0; handler && handler != t && millis < 1000; millis++) {
    if (!gc_has_pending_references() && parker_is_asleep(&handler->vm_parker))
      return;
    parker_wait(t, &t->vm_parker, deadline_after_millis(1));
  }
}

GcRef heap_settle(Thread *t, GcRef kept) {
  if (!handler_woken || !atomic_exchange(&handler_woken, false))
    return kept;
  HANDLE_SCOPE(scope, t);
  Handle handle = handle_of(&scope, kept);
  replay_settle(t);
  return handle_get(handle);
}

static uint32_t clamp(int64_t number) { return number > UINT32_MAX ? UINT32_MAX : (uint32_t)number; }

// Zero if neither option is given.
static double share_of(double percent, int64_t divisor) {
  return percent > 0 ? percent / 100 : divisor ? 1 / (double)divisor : 0;
}

// Zero leaves it to the collector.
static size_t max_heap_bytes(void) {
  double share = share_of(options.max_ram_percent, options.max_ram_fraction);
  double small_share = share_of(options.small_ram_percent, options.small_ram_fraction);
  if (options.max_heap_bytes || !(share > 0 || small_share > 0 || options.ram_bytes || options.chosen_heap_limit_bytes))
    return options.max_heap_bytes;
  size_t memory_bytes = options.ram_bytes ? options.ram_bytes : gc_machine_memory_bytes();
  size_t size_bytes =
      share > 0 ? (size_t)(share * (double)memory_bytes) : gc_default_heap_bytes(memory_bytes, small_share);
  if (options.chosen_heap_limit_bytes)
    size_bytes = MIN(size_bytes, options.chosen_heap_limit_bytes);
  return MAX(MIN(size_bytes, LARGEST_SHARE_BYTES), options.initial_heap_bytes);
}

const char *heap_start(void) {
  static GcHooks hooks = {.visit_roots = visit_roots,
                          .visit_weak_roots = visit_weak_roots,
                          .before_collection = before_collection,
                          .after_collection = after_collection};
  gc_add_hooks(&hooks);
  return gc_start(&(GcConfig){
      .max_heap_bytes = max_heap_bytes(),
      .initial_heap_bytes = options.initial_heap_bytes,
      .young_bytes = options.young_bytes,
      .workers = clamp(options.gc_threads),
      .max_tenuring_threshold = options.max_tenuring_threshold ? clamp(options.max_tenuring_threshold) : 1,
      .stress = stress_options_choose(),
      .brief_soft_references = options.soft_millis_per_mb == 0,
      .roomy = true,
  });
}
