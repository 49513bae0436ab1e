// All the work is the JDK's, in jdk.internal.agent.Agent and VMSupport. A failure goes to the tool as text.
#include "vm/agents/management.h"

#include "vm/agents/environment.h"
#include "vm/jdk/java_lang_thread.h"
#include "vm/jni/entry.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

#include <unistd.h>

bool management_is_wanted(void) {
  for (size_t i = 0; i < options.properties.count; i++)
    if (symbol_starts_with(symbol_of(options.properties.items[i]), "com.sun.management"))
      return true;
  return false;
}

bool management_start(Thread *t) { return !management_is_wanted() || jdk_call(t, JDK_MANAGEMENT_START, NULL, NULL); }

static void print_string(GcRef string, const char *end, FILE *out) {
  AUTO_FREE char *text = string == GC_NULL ? NULL : string_to_utf8(string);
  fprintf(out, "%s%s", text ? text : "", end);
}

static bool report_exception(Thread *t, FILE *out) {
  fprintf(out, "%s: ", class_of(t->exception)->binary_name);
  print_string(field_get_reference((Handle){&t->exception}, JDK_THROWABLE_DETAIL_MESSAGE), "\n", out);
  exception_clear(t);
  return false;
}

bool management_need_module(Thread *t, const char *name, FILE *out) {
  while (agents_phase != JVMTI_PHASE_LIVE) { // A tool can come while the library is still starting.
    thread_enter_native(t);
    usleep(1000);
    thread_leave_native(t);
  }
  HANDLE_SCOPE(scope, t);
  Value argument = {.l = handle_new(&scope)};
  return ((t->object != GC_NULL || thread_adopt(t, jni_handle(thread_system_group()), t->service_name)) &&
          string_new(t, name, argument.l) && jdk_call(t, JDK_LOAD_MODULE, &argument, NULL)) ||
         report_exception(t, out);
}

// The second argument is for the thread dumper: it may not overwrite.
bool agents_run_for_tool(Thread *t, const char *module, JdkMethod method, const char *argument, FILE *out) {
  HANDLE_SCOPE(scope, t);
  Value text = {.l = handle_new(&scope)}, result = {.l = handle_new(&scope)};
  TRY(management_need_module(t, module, out));
  if ((argument && !string_new(t, argument, text.l)) || !jdk_call(t, method, (Value[]){text, {.i = false}}, &result))
    return report_exception(t, out);
  GcRef answer = handle_get(result.l);
  if (answer != GC_NULL && class_is_array(class_of(answer)))
    fwrite(gc_array_elements(answer), 1, (size_t)gc_array_length(answer), out);
  else
    print_string(answer, "", out);
  return true;
}
