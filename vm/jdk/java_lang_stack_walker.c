// A walk fills a first batch of frames and calls back into Java, which asks for further batches. The "anchor" that Java
// passes along is the address of the first call's Walk.
#include "vm/jdk/java_lang_stack_walker.h"

#include "vm/jdk/member_name.h"
#include "vm/jni/entry.h"
#include "vm/runtime/classes/revision.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/throw.h"

// The bits of StackStreamFactory's `mode`.
enum { CLASSES_ONLY = 0x2, FOR_CALLER_CLASS = 0x4, SHOW_HIDDEN = 0x20, LIVE_FRAMES = 0x100 };

typedef struct {
  FrameWalker walker; // At the next frame to hand out, if there is one.
  bool more, started;
  int64_t mode;
  FrameNoter *note;
} Walk;

static bool belongs_to_the_walk(const Class *class) {
  const Class *abstract_walker = jdk_loaded_class(JDK_ABSTRACT_STACK_WALKER);
  return class == jdk_loaded_class(JDK_STACK_WALKER) || class == abstract_walker || class->super == abstract_walker;
}

bool stack_walk_note_member(Thread *t, Handle frames, int32_t index, const FrameWalker *at, bool class_only) {
  (void)t;
  GcRef *frame = array_references(handle_get(frames)) + index;
  if (class_only) {
    gc_store(frame, class_mirror(at->method->holder));
  } else {
    field_set_int((Handle){frame}, JDK_FRAME_INFO_BCI, (int32_t)at->bci);
    member_name_set_method(field_get_reference((Handle){frame}, JDK_FRAME_INFO_MEMBER_NAME), at->method);
  }
  return true;
}

bool stack_walk_more(Thread *t, int64_t anchor, FrameBatch *batch) {
  Walk *walk = (Walk *)(intptr_t)anchor;
  int64_t mode = walk->mode;
  int32_t index = batch->start;
  for (; walk->more && index < batch->end; walk->more = frame_walker_next(&walk->walker)) {
    const Method *method = walk->walker.method;
    if ((method->traits & METHOD_HIDDEN) && (!(mode & SHOW_HIDDEN) || (mode & FOR_CALLER_CLASS)))
      continue;
    if ((mode & FOR_CALLER_CLASS) && !walk->started && (method->traits & METHOD_CALLER_SENSITIVE))
      return throw_new(t, JDK_UNSUPPORTED_OPERATION_EXCEPTION,
                       "StackWalker::getCallerClass called from @CallerSensitive %s.%.*s method",
                       method->holder->binary_name, SYMBOL_ARGS(method_name(method)));
    walk->started = true;
    if (method_is_obsolete(method)) // Java will hold its address.
      method->file->revision->kept = true;
    TRY(walk->note(t, batch->frames, index++, &walk->walker, mode & CLASSES_ONLY));
  }
  batch->end = index;
  return true;
}

void stack_walk_continue(int64_t anchor, JavaStack stack) {
  Walk *walk = (Walk *)(intptr_t)anchor;
  walk->walker = frame_walker_start(&stack);
  walk->more = frame_walker_next(&walk->walker);
}

bool stack_walk(Thread *t, Handle stream, JavaStack stack, int64_t mode, int32_t skip, FrameNoter *note,
                FrameBatch batch, Handle out) {
  if (mode & LIVE_FRAMES)
    return throw_new(t, JDK_UNSUPPORTED_OPERATION_EXCEPTION, "Tenure does not support LiveStackFrame");
  Walk walk = {.walker = frame_walker_start(&stack), .mode = mode, .note = note};
  do
    walk.more = frame_walker_next(&walk.walker);
  while (walk.more && belongs_to_the_walk(walk.walker.method->holder));
  for (int32_t i = 0; i < skip && walk.more; i++)
    walk.more = frame_walker_next(&walk.walker);

  int32_t room = batch.end - batch.start;
  TRY(stack_walk_more(t, (intptr_t)&walk, &batch));
  Value arguments[] = {{.l = stream},    {.j = (intptr_t)&walk},        {.i = skip}, {.i = room}, {.i = batch.start},
                       {.i = batch.end}, {.i = batch.end - batch.start}};
  return jdk_call(t, JDK_DO_STACK_WALK, arguments, &(Value){.l = out});
}

// The last two serve the releases that `stack_walk_note_member` does.

JVM_EXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject stream, jlong mode, jlong anchor, jint count, jint start,
                                  jobjectArray frames) {
  (void)stream, (void)mode;
  JNI_ENTER(env);
  FrameBatch batch = {jni_handle(frames), start, start + count};
  jni_leave_pending(stack_walk_more(t, anchor, &batch));
  return batch.end;
}

JVM_EXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info) {
  JNI_ENTER(env);
  Handle info = jni_handle(frame_info);
  GcRef member = field_get_reference(info, JDK_FRAME_INFO_MEMBER_NAME);
  if (member == GC_NULL) { // Its constructor has not run.
    throw_null_pointer(t);
    return;
  }
  TracePoint point = trace_point_at(member_name_method(member), field_get_int(info, JDK_FRAME_INFO_BCI));
  jni_leave_pending(stack_trace_element_fill(t, jni_handle(element), point));
}
