// The natives of SecurityManager and AccessController, which JDK 21 is the last to have.
#include "vm/jdk/callers.h"
#include "vm/jni/entry.h"
#include "vm/runtime/library/java_objects.h"

JVM_EXPORT jobjectArray JVM_GetClassContext(JNIEnv *env) {
  JNI_ENTER(env);
  HandleList mirrors = {0};
  for (FrameWalker walker = frame_walker_start(&t->stack); callers_next(&walker);)
    if (!(walker.method->flags & ACC_NATIVE))
      LIST_ADD(&mirrors, handle_of(&scope, class_mirror(walker.method->holder)));
  jobjectArray array = JNI_MAKE(array_of_handles(t, JDK_CLASS, mirrors, out));
  free(mirrors.items);
  return array;
}

// Lists the protection domains on the stack down to the first doPrivileged, leaving out the system's and immediate
// repeats. Returns whether there is such a call, and stores the context that it was given in `given`.
static bool list_domains(HandleScope *scope, HandleList *domains, Handle given) {
  bool privileged = false;
  GcRef previous = GC_NULL;
  for (FrameWalker walker = frame_walker_start(&scope->thread->stack); !privileged && frame_walker_next(&walker);) {
    GcRef mirror = class_mirror(walker.method->holder);
    privileged = walker.method->traits & METHOD_RUNS_PRIVILEGED;
    if (privileged) { // Its arguments are (action, context, caller).
      handle_set(given, walker.frame->registers[1].ref);
      mirror = walker.frame->registers[2].ref;
    }
    GcRef domain = mirror == GC_NULL ? GC_NULL : field_get_reference((Handle){&mirror}, JDK_CLASS_PROTECTION_DOMAIN);
    if (domain == GC_NULL || domain == previous)
      continue;
    LIST_ADD(domains, handle_of(scope, domain));
    previous = domain;
  }
  return privileged;
}

// Returns null for a stack of privileged system code, which may do anything.
JVM_EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv *env, jclass) {
  JNI_ENTER(env);
  Handle given = handle_new(&scope), domains = handle_new(&scope), context = handle_new(&scope);
  HandleList list = {0};
  bool privileged = list_domains(&scope, &list, given);
  bool listed = list.count == 0 || array_of_handles(t, JDK_PROTECTION_DOMAIN, list, domains);
  free(list.items);
  bool is_system = list.count == 0 && privileged && handle_is_null(given);
  if (!listed || is_system || !jdk_object_new(t, JDK_ACCESS_CONTEXT, context))
    return NULL;
  field_set_reference(context, JDK_ACCESS_CONTEXT_DOMAINS, domains);
  field_set_reference(context, JDK_ACCESS_CONTEXT_PRIVILEGED_CONTEXT, given);
  field_set_boolean(context, JDK_ACCESS_CONTEXT_PRIVILEGED, privileged);
  field_set_boolean(context, JDK_ACCESS_CONTEXT_AUTHORIZED, true);
  return jni_return(&scope, handle_get(context));
}

JVM_EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv *env, jclass) {
  JNI_ENTER(env);
  return jni_return(&scope, field_get_reference((Handle){&t->current}, JDK_THREAD_INHERITED_CONTEXT));
}
