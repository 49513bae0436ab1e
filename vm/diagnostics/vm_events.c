// The VM as the recorder's host, and the events that the rest of the VM announces.
//
// A thread samples its own stack when asked to, at its next poll, so nothing is stopped or signalled. Only threads that
// are running Java code are asked, and none during a pause, which would be charged to whatever it did next.
#include "vm/diagnostics/vm_events.h"

#include "profiler/text.h"
#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/base/version.h"
#include "vm/diagnostics/acquisitions.h"
#include "vm/diagnostics/describe.h"
#include "vm/diagnostics/native_hooks.h"
#include "vm/diagnostics/type_events.h"
#include "vm/jni/pins.h"
#include "vm/runtime/loading/loader.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <unistd.h>

enum { DEFAULT_PERIOD_MILLIS = 20, PROFILE_PERIOD_MILLIS = 10 };
enum { MAX_SAMPLES_AT_ONCE = 8 };

static atomic_bool profiling, virtual_starts, virtual_ends;

// HotSpot's two settings each use one time both between samples and as the least wait for a monitor worth telling.
static int64_t period_nanos(void) {
  return (int64_t)(profiling ? PROFILE_PERIOD_MILLIS : DEFAULT_PERIOD_MILLIS) * NANOS_PER_MILLI;
}

static const RecordedThread *describe_current_thread(ThreadDescription *room) {
  return describe_thread(thread_current(), room);
}

static const RecordedStackTrace *describe_current_stack(StackDescription *room) {
  return thread_current() ? describe_stack(thread_current(), room) : NULL;
}

// With many threads running, they take turns.
static void request_samples(void) {
  static uint32_t turn, turn_count = 1;
  uint32_t running = 0;
  turn = (turn + 1) % turn_count;
  threads_lock();
  for (Thread *each = threads_first(); each; each = each->next)
    if (!each->hidden && gc_is_running(&each->mutator) && !gc_poll_requested(&each->mutator) &&
        running++ % turn_count == turn)
      thread_request_sample(each);
  threads_unlock();
  turn_count = running / MAX_SAMPLES_AT_ONCE + 1;
}

static void record_statistics(void) {
  if (!thread_current()) // The recorder's own thread also looks for libraries that other libraries have loaded.
    native_hooks_install();
  ClassCounts classes = loader_class_counts();
  RECORD(ClassLoadingStatistics, .loaded = (int64_t)classes.loaded, .unloaded = (int64_t)classes.unloaded);
  PinCounts pins = pins_count();
  RECORD(PinStatistics, .taken = pins.taken, .released = pins.released);
}

// A recording gets passed around, so it has only the -X options that are switches or numbers. The rest of a command
// line may hold paths, commands and passwords.
static bool is_public(const char *option) {
  return fnmatch("-X+([[:alnum:]:+-])?(=+([[:digit:].])?([kKmMgG]))", option, FNM_EXTMATCH) == 0;
}

static void note_main_class(const char *attribute, const char *value, Text *name) {
  if (strcasecmp(attribute, "Main-Class") == 0)
    *name = text_format("%s", value);
}

// The JVMs of a command are named by their main classes, since build tools make jars with names that say nothing.
static Text name_of_program(Symbol program) {
  Text name = text_format("%.*s", SYMBOL_ARGS(program));
  const char *class_path = options_property("java.class.path");
  int (*read_manifest)(const char *jar, __typeof__(note_main_class) *note, Text *name) =
      dlsym(RTLD_DEFAULT, "JLI_ManifestIterate");
  if (secure_getenv("TENURE_OPTIONS") && read_manifest && class_path && strcmp(basename(class_path), name.chars) == 0)
    read_manifest(class_path, note_main_class, &name);
  return name;
}

static void record_configuration(void) {
  Text vm_options = {""};
  for (size_t i = 0; i < options.arguments.count; i++)
    if (is_public(options.arguments.items[i]))
      vm_options = text_format("%s%s%s", vm_options.chars, *vm_options.chars ? " " : "", options.arguments.items[i]);
  Symbol program = describe_program();
  RECORD(JVMInformation, .name = TENURE_VM_NAME, .version = TENURE_VERSION, .jvm_arguments = vm_options.chars,
         .java_arguments = name_of_program(program).chars,
         .start_epoch_millis = (clock_epoch_nanos() - (int64_t)log_uptime_nanos()) / NANOS_PER_MILLI, .pid = getpid());
}

void vm_events_configure(const RecordingArguments *arguments) {
  static RecorderHost host = {
      .describe_type = describe_type,
      .describe_thread = describe_current_thread,
      .describe_stack = describe_current_stack,
      .record_statistics = record_statistics,
      .record_configuration = record_configuration,
      .request_samples = request_samples,
  };
  profiling = arguments->profile;
  virtual_starts = arguments->virtual_starts == CHOICE_YES;
  virtual_ends = arguments->virtual_ends == CHOICE_YES;
  host.sample_interval_nanos = period_nanos();
  recorder_set_host(&host);
}

struct ThreadBirth {
  JfrPool pool;
  const RecordedThread *parent;
  const RecordedStackTrace *stack_trace;
};

ThreadBirth *vm_events_thread_starting(Thread *t, const Thread *child) {
  acquisitions_thread_starting(t, child);
  if (!recorder_is_running())
    return NULL;
  ThreadDescription thread;
  StackDescription stack;
  ThreadBirth *birth = memory_allocate(1, sizeof *birth);
  birth->parent = EVENTS_KEEP(&birth->pool, Thread, describe_thread(t, &thread));
  birth->stack_trace = EVENTS_KEEP(&birth->pool, StackTrace, describe_stack(t, &stack));
  return birth;
}

static void free_birth(ThreadBirth *birth) {
  if (birth)
    jfr_pool_clear(&birth->pool);
  free(birth);
}

void vm_events_thread_not_started(const Thread *child) {
  acquisitions_thread_ending(child);
  free_birth(child->birth);
}

void vm_events_thread_began(const Thread *t, ThreadBirth *birth) {
  ThreadDescription room;
  const RecordedThread *thread = recorder_is_running() ? describe_thread(t, &room) : NULL;
  RECORD(ThreadStart, .event_thread = thread, .stack_trace = birth ? birth->stack_trace : NULL, .thread = thread,
         .parent = birth ? birth->parent : NULL);
  free_birth(birth);
}

void vm_events_thread_ending(const Thread *t) {
  acquisitions_thread_ending(t);
  ThreadDescription room;
  const RecordedThread *thread = recorder_is_running() ? describe_thread(t, &room) : NULL;
  RECORD(ThreadEnd, .event_thread = thread, .thread = thread);
}

bool vm_events_wants_virtual(bool starts) { return (starts ? virtual_starts : virtual_ends) && recorder_is_running(); }

void vm_events_virtual_thread(const Thread *t, bool starts) {
  ThreadDescription room;
  const RecordedThread *thread = describe_thread(t, &room);
  if (starts)
    RECORD(VirtualThreadStart, .event_thread = thread, .java_id = thread->java_id);
  else
    RECORD(VirtualThreadEnd, .event_thread = thread, .java_id = thread->java_id);
}

void vm_events_monitor_entered(const Thread *t, GcRef object, int64_t start_nanos, GcRef previous_owner) {
  if (!recorder_is_running() || start_nanos == 0)
    return;
  int64_t duration_nanos = recorder_now_nanos() - start_nanos;
  if (duration_nanos < period_nanos())
    return;
  ThreadDescription thread, owner;
  StackDescription stack;
  ClassDescription class;
  RECORD(JavaMonitorEnter, .start_nanos = start_nanos, .duration_nanos = duration_nanos,
         .event_thread = describe_thread(t, &thread), .stack_trace = describe_stack(t, &stack),
         .monitor_class = describe_type(gc_type_id(object), &class),
         .previous_owner = describe_thread_object(previous_owner, &owner), .address = (uintptr_t)gc_address(object));
}

void vm_events_parked_while_pinned(const Thread *t, int64_t start_nanos) {
  int64_t duration_nanos = recorder_now_nanos() - start_nanos;
  if (!recorder_is_running() || duration_nanos < period_nanos())
    return;
  ThreadDescription thread, carrier;
  StackDescription stack;
  RECORD(VirtualThreadPinned, .start_nanos = start_nanos, .duration_nanos = duration_nanos,
         .event_thread = describe_thread(t, &thread), .stack_trace = describe_stack(t, &stack),
         .operation = "LockSupport.park", .carrier = describe_thread_object(t->object, &carrier));
}

void vm_events_shutdown(const Thread *t, bool booted) {
  ThreadDescription thread;
  StackDescription stack;
  const RecordedStackTrace *trace = describe_stack(t, &stack);
  RECORD(Shutdown, .event_thread = describe_thread(t, &thread), .stack_trace = trace,
         .reason = !booted ? SHUTDOWN_FAILED_START
                   : trace ? "Shutdown requested from Java"
                           : "No remaining non-daemon Java threads");
}

void vm_events_sample(const Thread *t) {
  ThreadDescription thread;
  StackDescription stack;
  const RecordedStackTrace *trace = describe_stack(t, &stack);
  if (trace)
    RECORD(ExecutionSample, .thread = describe_thread(t, &thread), .stack_trace = trace, .state = "STATE_RUNNABLE");
}

void vm_events_class_loaded(const Class *class, int64_t start_nanos) {
  acquisitions_class_defined(class);
  if (!recorder_is_running() || (!profiling && class->loader == &boot_loader))
    return;
  ThreadDescription thread;
  StackDescription stack;
  ClassDescription room;
  const RecordedClass *loaded = describe_type(class->id, &room);
  RECORD(ClassLoad, .start_nanos = start_nanos, .duration_nanos = start_nanos ? recorder_now_nanos() - start_nanos : 0,
         .event_thread = describe_current_thread(&thread),
         .stack_trace = profiling && !class->trusted ? describe_current_stack(&stack) : NULL, .loaded_class = loaded,
         .defining_loader = loaded->loader, .initiating_loader = loaded->loader);
}

void vm_events_class_unloaded(const Class *class) {
  acquisitions_class_unloaded(class);
  if (!recorder_is_running())
    return;
  ThreadDescription thread;
  ClassDescription room;
  const RecordedClass *unloaded = describe_type(class->id, &room);
  RECORD(ClassUnload, .event_thread = recorder_describe_thread(&thread), .unloaded_class = unloaded,
         .defining_loader = unloaded->loader);
  type_events_record_unloading(class);
}
