// A mistake is told with the native method that is running, and the Java stack that led to it.
#include "vm/jni/checks/mistakes.h"

#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/threads/thread_dump.h"

JniTable unchecked;
Lock checks_lock = LOCK_OF_RANK(JNI_CHECKS);

static StringList warnings;

// That class's methods run JNI_OnLoad and JNI_OnUnload.
bool mistake_would_be_the_jdks(const Thread *t) {
  const Method *method = jni_running_method(t);
  return method && method->holder->trusted &&
         strcmp(method->holder->binary_name, "jdk.internal.loader.NativeLibraries") != 0;
}

static char *describe_place(const Thread *t) {
  const Method *method = t ? jni_running_method(t) : NULL;
  return method ? method_to_text(method) : memory_format("C code outside any native method");
}

static char *describe(const char *format, va_list arguments) {
  AUTO_FREE char *place = describe_place(thread_current());
  AUTO_FREE char *mistake = memory_format_list(format, arguments);
  return memory_format("JNI mistake in %s: %s", place, mistake);
}

// The owner may be running or gone, so the world is stopped to look for it.
void mistake_foreign(const char *function, const char *what, const Thread *owner) {
  Thread *t = thread_current() ? thread_current() : thread_attach(true);
  char *place = NULL;
  if (t) {
    if (!gc_is_running(&t->mutator))
      thread_leave_native(t);
    threads_stop(t);
    for (const Thread *each = threads_first(); each; each = each->next)
      place = each == owner && each != t ? describe_place(each) : place;
    threads_resume(t);
  }
  mistake_fatal("%s got %s of another thread, which %s%s", function, what, place ? "is in " : "has ended",
                place ? place : "");
}

void mistake_fatal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = describe(format, arguments);
  va_end(arguments);
  fatal("%s", text);
}

static bool is_news(const char *text) {
  lock_take(&checks_lock);
  uint32_t i = 0, count = warnings.count;
  while (i < count && strcmp(warnings.items[i], text) != 0)
    i++;
  if (i == count)
    string_list_add(&warnings, memory_format("%s", text));
  lock_release(&checks_lock);
  return i == count;
}

void mistake_warn(JNIEnv *env, const char *format, ...) {
  JNI_ENTER(env);
  if (mistake_would_be_the_jdks(t))
    return;
  va_list arguments;
  va_start(arguments, format);
  AUTO_FREE char *text = describe(format, arguments);
  va_end(arguments);
  if (options.fatal_jni_warnings)
    fatal("%s", text);
  if (is_news(text)) {
    print_line(console_err(), "Warning: %s", text);
    thread_print_frames(console_err(), t);
  }
}
