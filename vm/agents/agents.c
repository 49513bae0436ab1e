// Each agent is one call of libinstrument's Agent_OnLoad or Agent_OnAttach, which reads the jar's manifest and makes
// its own environments. The management agent, which serves the platform's beans over JMX, is all the JDK's Java code.
#include "vm/agents/agents.h"

#include "profiler/text.h"
#include "vm/agents/environment.h"
#include "vm/base/console.h"
#include "vm/jdk/java_lang_thread.h"
#include "vm/jni/entry.h"
#include "vm/jni/functions.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/loading/jimage.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

#include <dlfcn.h>
#include <unistd.h>

typedef jint AgentEntry(JavaVM *vm, char *arguments, void *reserved);

// Returns JNI_ERR, having said why on `out`, if the JDK has no such library.
static jint enter_library(const char *entry_name, const char *arguments, FILE *out) {
  void *library = jimage_open_library("instrument");
  AgentEntry *entry = library ? dlsym(library, entry_name) : NULL;
  if (!entry) {
    fprintf(out, "Java agents need the module java.instrument: %s\n", dlerror());
    return JNI_ERR;
  }
  AUTO_FREE char *copy = memory_format("%s", arguments);
  return entry(&jni_vm, copy, NULL);
}

static bool management_is_wanted(void) {
  for (size_t i = 0; i < options.properties.count; i++)
    if (symbol_starts_with(symbol_of(options.properties.items[i]), "com.sun.management"))
      return true;
  return false;
}

void agents_load(void) {
  if (options.java_agents.count > 0)
    string_list_add(&options.add_modules, "java.instrument");
  if (management_is_wanted())
    string_list_add(&options.add_modules, "jdk.management.agent");
  for (size_t i = 0; i < options.java_agents.count; i++)
    if (enter_library("Agent_OnLoad", options.java_agents.items[i], console_err()) != JNI_OK)
      fatal_at_start("agent library failed to init: instrument");
  agents_phase = JVMTI_PHASE_PRIMORDIAL;
}

bool agents_start(Thread *t) {
  agents_phase = JVMTI_PHASE_LIVE;
  for (Environment *each = environments; each; each = each->next) {
    if (!each->wants_start || !each->on_start)
      continue;
    LOCAL_FRAME(frame, t);
    jthread thread = jni_object(thread_object(t));
    thread_enter_native(t);
    each->on_start(&each->functions, &t->env, thread);
    thread_leave_native(t);
    TRY(!thread_has_exception(t));
  }
  return !management_is_wanted() || jdk_call(t, JDK_MANAGEMENT_START, NULL, NULL);
}

// ---- For a tool that has attached, to which a failure goes as text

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

// Readies the thread to run Java code of that module. Returns false, having said why on `out`. Never throws.
static bool need_module(Thread *t, const char *name, FILE *out) {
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
  TRY(need_module(t, module, out));
  if ((argument && !string_new(t, argument, text.l)) || !jdk_call(t, method, (Value[]){text, {.i = false}}, &result))
    return report_exception(t, out);
  GcRef answer = handle_get(result.l);
  if (answer != GC_NULL && class_is_array(class_of(answer)))
    fwrite(gc_array_elements(answer), 1, (size_t)gc_array_length(answer), out);
  else
    print_string(answer, "", out);
  return true;
}

bool agents_attach(Thread *t, const char *library, const char *arguments, FILE *out) {
  if (strcmp(library, "instrument") != 0) {
    fprintf(out, "Tenure has no native agents (JVMTI), so it cannot load %s\n", text_safe(library).chars);
    return false;
  }
  if (!options.dynamic_agents) {
    fputs("Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.\n", out);
    return false;
  }
  TRY(need_module(t, "java.instrument", out));
  LOCAL_FRAME(frame, t);
  thread_enter_native(t);
  jint result = enter_library("Agent_OnAttach", arguments, out);
  t->env->ExceptionClear(&t->env);
  thread_leave_native(t);
  fprintf(out, "return code: %d\n", result);
  return true;
}

// From JDK 21 on, libinstrument warns of an agent that attaches unless the user has allowed that in so many words.
JVM_EXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad(void) {
  for (size_t i = 0; i < options.arguments.count; i++)
    if (strcmp(options.arguments.items[i], "-XX:+EnableDynamicAgentLoading") == 0)
      return false;
  return true;
}
