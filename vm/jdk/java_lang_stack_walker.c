// A walk fills a first batch of frames and calls back into Java, which asks for further batches. The "anchor" that Java
// passes along is the address of the first call's Walk.
#include "vm/jdk/java_lang_stack_walker.h"

#include "vm/jdk/member_name.h"
#include "vm/jni/entry.h"
#include "vm/runtime/classes/revision.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/threads/held_monitors.h"
#include "vm/runtime/throw.h"

// The bits of StackStreamFactory's `mode`.
enum { CLASSES_ONLY = 0x2, FOR_CALLER_CLASS = 0x4, SHOW_HIDDEN = 0x20, LIVE_FRAMES = 0x100 };

typedef struct {
  FrameWalker walker; // At the next frame to hand out, if there is one.
  bool more, started;
  int64_t mode;
  FrameNoter *note;
  int32_t depth;           // Of the walker's frame.
  int32_t *monitor_depths; // For live frames: by lock record, from the floor on.
  uint32_t monitor_count;
} Walk;

static void advance(Walk *walk) {
  walk->more = frame_walker_next(&walk->walker);
  walk->depth++;
}

static int32_t *find_monitors(const Thread *t, uint32_t *count) {
  Thread carried = thread_virtual_part(t);
  *count = (uint32_t)(carried.locks.top - carried.locks.base);
  return held_monitor_depths(&carried);
}

// The JDK uses live frames only to say which monitors pin a virtual thread, and so they get nothing else.
static bool note_monitors(Thread *t, const Walk *walk, Handle frames, int32_t index) {
  HANDLE_SCOPE(scope, t);
  Handle monitors = handle_new(&scope);
  int32_t count = 0;
  for (uint32_t i = 0; i < walk->monitor_count; i++)
    count += walk->monitor_depths[i] == walk->depth;
  TRY(jdk_array_new(t, JDK_OBJECT, count, monitors));
  for (uint32_t i = 0; i < walk->monitor_count; i++)
    if (walk->monitor_depths[i] == walk->depth)
      array_set_reference(monitors, --count, (Handle){&t->locks.base[t->locks.floor + i].object});
  field_set_reference(handle_of(&scope, array_get_reference(frames, index)), JDK_LIVE_FRAME_MONITORS, monitors);
  return true;
}

static bool belongs_to_the_walk(const Class *class) {
  const Class *abstract_walker = jdk_loaded_class(JDK_ABSTRACT_STACK_WALKER);
  return class == jdk_loaded_class(JDK_STACK_WALKER) || class == abstract_walker || class->super == abstract_walker;
}

bool stack_walk_note_member(Thread *, Handle frames, int32_t index, const FrameWalker *at, bool class_only) {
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
  for (; walk->more && index < batch->end; advance(walk)) {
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
    TRY(!walk->monitor_depths || note_monitors(t, walk, batch->frames, index));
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
  if (mode & LIVE_FRAMES && (!t->stack.floor || stack.top != t->stack.top))
    return throw_new(t, JDK_UNSUPPORTED_OPERATION_EXCEPTION, "Tenure has LiveStackFrame only in virtual threads");
  Walk walk = {.walker = frame_walker_start(&stack), .mode = mode, .note = note, .depth = -1};
  AUTO_FREE int32_t *monitor_depths = mode & LIVE_FRAMES ? find_monitors(t, &walk.monitor_count) : NULL;
  walk.monitor_depths = monitor_depths;
  do
    advance(&walk);
  while (walk.more && belongs_to_the_walk(walk.walker.method->holder));
  for (int32_t i = 0; i < skip && walk.more; i++)
    advance(&walk);

  int32_t room = batch.end - batch.start;
  TRY(stack_walk_more(t, (intptr_t)&walk, &batch));
  Value arguments[] = {{.l = stream},    {.j = (intptr_t)&walk},        {.i = skip}, {.i = room}, {.i = batch.start},
                       {.i = batch.end}, {.i = batch.end - batch.start}};
  return jdk_call(t, JDK_DO_STACK_WALK, arguments, &(Value){.l = out});
}

// Serves the releases that `stack_walk_note_member` does.
JVM_EXPORT jint JVM_MoreStackWalk(JNIEnv *env, jobject, jlong, jlong anchor, jint count, jint start,
                                  jobjectArray frames) {
  JNI_ENTER(env);
  FrameBatch batch = {jni_handle(frames), start, start + count};
  jni_leave_pending(stack_walk_more(t, anchor, &batch));
  return batch.end;
}

bool stack_walk_method_of(Thread *t, Handle info, const Method **out) {
  GcRef member = field_get_reference(info, JDK_FRAME_INFO_MEMBER_NAME);
  if (member == GC_NULL) {
    throw_null_pointer(t);
    return false;
  }
  JdkField target = jdk_has_field(JDK_RESOLVED_METHOD_TARGET) ? JDK_RESOLVED_METHOD_TARGET : JDK_MEMBER_NAME_TARGET;
  *out = *(Method **)jdk_field_address(member, target);
  return true;
}

JVM_EXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame) {
  JNI_ENTER(env);
  const Method *method = NULL;
  uint32_t bci = field_get_int(jni_handle(frame), JDK_FRAME_INFO_BCI);
  jni_leave_pending(stack_walk_method_of(t, jni_handle(frame), &method) &&
                    stack_trace_element_fill(t, jni_handle(element), trace_point_at(method, bci)));
}
