// The natives of SecurityManager and AccessController, which JDK 21 is the last to have.
#include "vm/jdk/callers.h"
#include "vm/jni/entry.h"
#include "vm/runtime/library/java_objects.h"

// Stores the mirrors of the callers in `out`, unless that is null, and counts them.
static int32_t list_callers(const Thread *t, GcRef out) {
  int32_t count = 0;
  for (FrameWalker walker = frame_walker_start(&t->stack); callers_next(&walker);) {
    if (walker.method->flags & ACC_NATIVE)
      continue;
    if (out != GC_NULL)
      gc_store(array_references(out) + count, class_mirror(walker.method->holder));
    count++;
  }
  return count;
}

JVM_EXPORT jobjectArray JVM_GetClassContext(JNIEnv *env) {
  JNI_ENTER(env);
  Handle classes = handle_new(&scope);
  if (!jdk_array_new(t, JDK_CLASS, list_callers(t, GC_NULL), classes))
    return NULL;
  list_callers(t, handle_get(classes));
  return jni_return(&scope, handle_get(classes));
}

// ---- AccessController

typedef struct {
  int32_t domain_count;
  bool privileged;
  GcRef privileged_context;
} StackContext;

// Visits the protection domains on the stack down to the first doPrivileged, leaving out the system's and immediate
// repeats. Stores them in `out` unless that is null.
static StackContext list_domains(const Thread *t, GcRef out) {
  StackContext context = {0};
  GcRef previous = GC_NULL;
  for (FrameWalker walker = frame_walker_start(&t->stack); !context.privileged && frame_walker_next(&walker);) {
    GcRef mirror = class_mirror(walker.method->holder);
    if (walker.method->traits & METHOD_RUNS_PRIVILEGED) {
      // Its arguments are (action, context, caller).
      context.privileged = true;
      context.privileged_context = walker.frame->registers[1].ref;
      mirror = walker.frame->registers[2].ref;
    }
    GcRef domain = mirror == GC_NULL ? GC_NULL : field_get_reference((Handle){&mirror}, JDK_CLASS_PROTECTION_DOMAIN);
    if (domain == GC_NULL || domain == previous)
      continue;
    if (out != GC_NULL)
      gc_store(array_references(out) + context.domain_count, domain);
    context.domain_count++;
    previous = domain;
  }
  return context;
}

// Returns null for a stack of privileged system code, which may do anything.
JVM_EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, jclass) {
  JNI_ENTER(env);
  StackContext stack = list_domains(t, GC_NULL);
  if (stack.domain_count == 0 && stack.privileged && stack.privileged_context == GC_NULL)
    return NULL;
  Handle privileged_context = handle_of(&scope, stack.privileged_context);
  Handle domains = handle_new(&scope), context = handle_new(&scope);
  if (stack.domain_count > 0) {
    if (!jdk_array_new(t, JDK_PROTECTION_DOMAIN, stack.domain_count, domains))
      return NULL;
    list_domains(t, handle_get(domains));
  }
  if (!jdk_object_new(t, JDK_ACCESS_CONTEXT, context))
    return NULL;
  field_set_reference(context, JDK_ACCESS_CONTEXT_DOMAINS, domains);
  field_set_reference(context, JDK_ACCESS_CONTEXT_PRIVILEGED_CONTEXT, privileged_context);
  field_set_boolean(context, JDK_ACCESS_CONTEXT_PRIVILEGED, stack.privileged);
  field_set_boolean(context, JDK_ACCESS_CONTEXT_AUTHORIZED, true);
  return jni_return(&scope, handle_get(context));
}

JVM_EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, jclass) {
  JNI_ENTER(env);
  return jni_return(&scope, field_get_reference((Handle){&t->current}, JDK_THREAD_INHERITED_CONTEXT));
}
