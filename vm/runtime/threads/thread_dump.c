// The thread dump that SIGQUIT and `jcmd Thread.print` ask for. A monitor is listed under the frame that took it, or
// after all the frames if that is not known.
#include "vm/runtime/threads/thread_dump.h"

#include "gc/base/memory.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/base/version.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/threads/deadlock.h"
#include "vm/runtime/threads/held_monitors.h"

#include <inttypes.h>
#include <time.h>

enum { MAX_PRINTED_FRAMES = 1024 };

void print_line(FILE *out, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  AUTO_FREE char *text = memory_format_list(format, arguments);
  va_end(arguments);
  log_make_printable(text + strspn(text, "\t"));
  fprintf(out, "%s\n", text);
}

static char *describe_source(const Method *method, uint32_t bci) {
  Symbol file = class_file_source(method->file);
  if (method->flags & ACC_NATIVE || !file.bytes)
    return memory_format("%s", method->flags & ACC_NATIVE ? "Native Method" : "Unknown Source");
  int32_t line = method_line_number(method, bci);
  return line < 0 ? symbol_to_text(file) : memory_format("%.*s:%d", SYMBOL_ARGS(file), line);
}

static void print_frame(FILE *out, const Method *method, uint32_t bci) {
  const Module *module = class_module(method->holder);
  AUTO_FREE char *source = describe_source(method, bci);
  const char *version = module->version;
  AUTO_FREE char *origin =
      module->name ? memory_format("%s%s%s/", module->name, version ? "@" : "", version ? version : "") : NULL;
  print_line(out, "\tat %s.%.*s(%s%s)", method->holder->binary_name, SYMBOL_ARGS(method_name(method)),
             origin ? origin : "", source);
}

static void print_object(FILE *out, const char *relation, GcRef object) {
  if (object == GC_NULL)
    return;
  bool is_mirror = object_is_a(object, JDK_CLASS);
  print_line(out, "\t- %s <0x%016" PRIxPTR "> (a %s%s%s)", relation, (uintptr_t)gc_address(object),
             class_of(object)->binary_name, is_mirror ? " for " : "",
             is_mirror ? class_from_mirror(object)->binary_name : "");
}

// What the thread waits for, which belongs to its top frame.
static void print_blockers(FILE *out, const Thread *thread) {
  print_object(out, thread->status == THREAD_BLOCKED ? "waiting to lock" : "waiting on", thread->blocker);
  print_object(out, "parking to wait for ", *(GcRef *)jdk_field_address(thread->object, JDK_THREAD_PARK_BLOCKER));
}

static void print_monitors(FILE *out, const Thread *thread, const int32_t *depths, int32_t depth) {
  for (ptrdiff_t i = thread->locks.top - thread->locks.base; i--;)
    if (depths[i] == depth && thread->locks.base[i].object != thread->blocker)
      print_object(out, "locked", thread->locks.base[i].object);
}

// With no `monitor_depths`, it prints only the frames.
static void print_stack(FILE *out, const Thread *thread, const int32_t *monitor_depths) {
  int32_t depth = 0;
  for (FrameWalker w = frame_walker_start(&thread->stack); frame_walker_next(&w); depth++) {
    if (depth >= MAX_PRINTED_FRAMES)
      continue;
    print_frame(out, w.method, w.bci);
    if (monitor_depths && depth == 0)
      print_blockers(out, thread);
    if (monitor_depths)
      print_monitors(out, thread, monitor_depths, depth);
  }
  if (depth > MAX_PRINTED_FRAMES)
    fprintf(out, "\t... %d more\n", depth - MAX_PRINTED_FRAMES);
  if (monitor_depths)
    print_monitors(out, thread, monitor_depths, UNKNOWN_FRAME);
}

void thread_print_frames(FILE *out, const Thread *thread) { print_stack(out, thread, NULL); }

static const char *state_name(ThreadStatus status) {
  switch (status) {
  case THREAD_NEW: return "NEW";
  case THREAD_TERMINATED: return "TERMINATED";
  case THREAD_SLEEPING: return "TIMED_WAITING (sleeping)";
  case THREAD_WAITING: return "WAITING (on object monitor)";
  case THREAD_WAITING_TIMED: return "TIMED_WAITING (on object monitor)";
  case THREAD_PARKED: return "WAITING (parking)";
  case THREAD_PARKED_TIMED: return "TIMED_WAITING (parking)";
  case THREAD_BLOCKED: return "BLOCKED (on object monitor)";
  case THREAD_RUNNABLE: break;
  }
  return "RUNNABLE";
}

static void print_part(FILE *out, Thread part) {
  AUTO_FREE int32_t *monitor_depths = held_monitor_depths(&part);
  print_stack(out, &part, monitor_depths);
}

static void print_thread(FILE *out, Thread *thread) {
  AUTO_FREE char *name = thread_name(thread);
  GcRef fields = thread_fields(thread->object);
  print_line(out, "\"%s\" #%" PRId64 "%s prio=%d tid=0x%016" PRIxPTR " nid=0x%x", name, thread_java_id(thread),
             thread->daemon ? " daemon" : "", field_get_int((Handle){&fields}, JDK_THREAD_PRIORITY), (uintptr_t)thread,
             (unsigned)thread->os_id);
  Thread carried = thread_virtual_part(thread);
  if (thread->stack.floor)
    fprintf(out, "   Carrying virtual thread #%" PRId64 "\n", thread_java_id(&carried));
  else
    fprintf(out, "   java.lang.Thread.State: %s\n", state_name(thread->status));
  print_part(out, thread_own_part(thread));
  if (thread->stack.floor) {
    fprintf(out, "   Mounted virtual thread #%" PRId64 "\n", thread_java_id(&carried));
    print_part(out, carried);
  }
  fputc('\n', out);
}

// Each cycle is printed once, from its oldest thread.
static bool leads_deadlock(Thread *thread) {
  TRY(deadlock_includes(thread, false));
  for (Thread *each = deadlock_next(thread, false); each != thread; each = deadlock_next(each, false))
    TRY(each->serial > thread->serial);
  return true;
}

static void print_deadlock(FILE *out, Thread *first) {
  fputs("Found one Java-level deadlock:\n=============================\n", out);
  Thread *each = first;
  do {
    AUTO_FREE char *name = thread_name(each);
    print_line(out, "\"%s\":", name);
    print_object(out, "waiting to lock", deadlock_awaited_lock(each));
    each = deadlock_next(each, false);
    AUTO_FREE char *owner = thread_name(each);
    print_line(out, "\t  which is held by \"%s\"", owner);
  } while (each != first);
  fputc('\n', out);
}

void threads_print(Thread *t, FILE *out) {
  char date[sizeof "YYYY-MM-DD hh:mm:ss"] = "";
  struct tm now;
  if (localtime_r(&(time_t){time(NULL)}, &now))
    strftime(date, sizeof date, "%F %T", &now);
  threads_stop(t);
  fprintf(out, "%s\nFull thread dump Tenure (" TENURE_VERSION " %s mode):\n\n", date,
          options.use_compiler ? "mixed" : "interpreted");
  for (Thread *each = threads_first(); each; each = each->next)
    if (each->object != GC_NULL)
      print_thread(out, each);
  for (Thread *each = threads_first(); each; each = each->next)
    if (leads_deadlock(each))
      print_deadlock(out, each);
  threads_resume(t);
  fflush(out);
}
