// Each agent is one call of libinstrument's Agent_OnLoad or Agent_OnAttach, which reads the jar's manifest and makes
// its own environments.
#include "vm/agents/agents.h"

#include "profiler/text.h"
#include "vm/agents/environment.h"
#include "vm/agents/management.h"
#include "vm/base/console.h"
#include "vm/jni/entry.h"
#include "vm/jni/functions.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/loading/jimage.h"
#include "vm/runtime/upcalls.h"

#include <dlfcn.h>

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
  return management_start(t);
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
  TRY(management_need_module(t, "java.instrument", out));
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
