// The natives behind StackWalker.
//
// JVM_CallStackWalk fills a first batch of frames and calls back into Java, which asks for further batches through
// JVM_MoreStackWalk. The "anchor" that Java passes along is the address of the first call's FrameWalker.
#include "vm/jdk/member_name.h"
#include "vm/jni/entry.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/throw.h"

// The bits of StackStreamFactory's `mode`.
enum { CLASSES_ONLY = 0x2, FOR_CALLER_CLASS = 0x4, SHOW_HIDDEN = 0x20, LIVE_FRAMES = 0x100 };

typedef struct {
  FrameWalker walker; // At the next frame to hand out, if there is one.
  bool more, started;
} Walk;

static bool belongs_to_the_walk(const Class *class) {
  const Class *abstract_walker = jdk_loaded_class(JDK_ABSTRACT_STACK_WALKER);
  return class == jdk_loaded_class(JDK_STACK_WALKER) || class == abstract_walker || class->super == abstract_walker;
}

static bool fill_batch(Thread *t, Walk *walk, int64_t mode, Handle frames, int32_t *index, int32_t count) {
  if (mode & LIVE_FRAMES)
    return throw_new(t, JDK_UNSUPPORTED_OPERATION_EXCEPTION, "Tenure does not support LiveStackFrame");
  HANDLE_SCOPE(scope, t);
  Handle info = handle_new(&scope);
  for (int32_t end = *index + count; walk->more && *index < end; walk->more = frame_walker_next(&walk->walker)) {
    Method *method = walk->walker.method;
    if ((method->traits & METHOD_HIDDEN) && (!(mode & SHOW_HIDDEN) || (mode & FOR_CALLER_CLASS)))
      continue;
    if ((mode & FOR_CALLER_CLASS) && !walk->started && (method->traits & METHOD_CALLER_SENSITIVE))
      return throw_new(t, JDK_UNSUPPORTED_OPERATION_EXCEPTION,
                       "StackWalker::getCallerClass called from @CallerSensitive %s.%.*s method",
                       method->holder->binary_name, SYMBOL_ARGS(method_name(method)));
    walk->started = true;
    if (mode & CLASSES_ONLY) {
      gc_store(array_references(handle_get(frames)) + *index, class_mirror(method->holder));
    } else {
      handle_set(info, array_get_reference(frames, *index));
      field_set_int(info, JDK_FRAME_INFO_BCI, (int32_t)walk->walker.bci);
      member_name_set_method(field_get_reference(info, JDK_FRAME_INFO_MEMBER_NAME), method);
    }
    ++*index;
  }
  return true;
}

JVM_EXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject stream, jlong mode, jint skip, jint count, jint start,
                                     jobjectArray frames) {
  JNI_ENTER(env);
  Walk walk = {.walker = frame_walker_start(&t->stack)};
  do
    walk.more = frame_walker_next(&walk.walker);
  while (walk.more && belongs_to_the_walk(walk.walker.method->holder));
  for (int32_t i = 0; i < skip && walk.more; i++)
    walk.more = frame_walker_next(&walk.walker);

  int32_t end = start;
  if (!fill_batch(t, &walk, mode, jni_handle(frames), &end, count))
    return NULL;
  Value arguments[] = {
      {.l = jni_handle(stream)}, {.j = (intptr_t)&walk}, {.i = skip}, {.i = count}, {.i = start}, {.i = end}};
  Value result = {.l = handle_new(&scope)};
  return jni_result(&scope, jdk_call(t, JDK_DO_STACK_WALK, arguments, &result), result.l);
}

JVM_EXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject stream, jlong mode, jlong anchor, jint count, jint start,
                                  jobjectArray frames) {
  (void)stream;
  JNI_ENTER(env);
  int32_t end = start;
  jni_leave_pending(fill_batch(t, (Walk *)(intptr_t)anchor, mode, jni_handle(frames), &end, count));
  return end;
}

JVM_EXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info) {
  JNI_ENTER(env);
  Handle info = jni_handle(frame_info);
  TracePoint point = {member_name_method(field_get_reference(info, JDK_FRAME_INFO_MEMBER_NAME)),
                      field_get_int(info, JDK_FRAME_INFO_BCI)};
  jni_leave_pending(stack_trace_element_fill(t, jni_handle(element), point));
}
