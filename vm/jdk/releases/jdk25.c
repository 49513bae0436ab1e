// The natives that came with JDK 25. Those that have the name of an older JVM_* function and another contract are
// builtins, which take precedence.
#include "vm/jdk/java_lang_stack_walker.h"
#include "vm/jni/entry.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/reflection.h"
#include "vm/virtual_threads/continuation.h"

JVM_EXPORT jboolean JVM_IsStaticallyLinked(void) { return false; }
JVM_EXPORT jboolean JVM_AOTEndRecording(void) { return false; }
JVM_EXPORT jint JVM_GetCDSConfigStatus(void) { return 0; }
JVM_EXPORT jboolean JVM_NeedsClassInitBarrierForCDS(void) { return false; }

// ---- StackWalker, whose frames are all ClassFrameInfos

// The bits of ClassFrameInfo.flags above the modifiers, as in MethodHandleNatives.Constants.
enum { CALLER_SENSITIVE = 0x100000, HIDDEN_MEMBER = 0x400000, MEMBER_FLAGS = 0xffffff };

static bool note_frame(Thread *t, Handle frames, int32_t index, const FrameWalker *at, bool class_only) {
  HANDLE_SCOPE(scope, t);
  Handle info = handle_of(&scope, array_get_reference(frames, index));
  Handle member = handle_of(&scope, class_mirror(at->method->holder));
  if (!class_only) {
    TRY(jdk_object_new(t, JDK_RESOLVED_METHOD, member));
    field_set_class(member, JDK_RESOLVED_METHOD_HOLDER, at->method->holder);
    field_set_long(member, JDK_RESOLVED_METHOD_TARGET, (intptr_t)at->method);
    field_set_int(info, JDK_FRAME_INFO_BCI, (int32_t)at->bci);
  }
  field_set_reference(info, JDK_FRAME_INFO_MEMBER_NAME, member);
  field_set_int(info, JDK_FRAME_INFO_FLAGS,
                (field_get_int(info, JDK_FRAME_INFO_FLAGS) & ~MEMBER_FLAGS) | at->method->flags |
                    (at->method->traits & METHOD_CALLER_SENSITIVE ? CALLER_SENSITIVE : 0) |
                    (at->method->traits & METHOD_HIDDEN ? HIDDEN_MEMBER : 0));
  return true;
}

// callStackWalk(int mode, int skip, ContinuationScope scope, Continuation start, int end, int start, T[] frames)
OBJECT_BUILTIN(call_stack_walk) {
  FrameBatch batch = {builtin_handle(&arguments[7]), arguments[6].i, arguments[5].i};
  JavaStack stack = continuation_frames(t, arguments[3].ref, arguments[4].ref);
  return stack_walk(t, builtin_handle(arguments), stack, arguments[1].i, arguments[2].i, note_frame, batch, out);
}

// fetchStackFrames(int mode, long anchor, int previousCount, int end, int start, T[] frames) counts the frames.
BUILTIN(fetch_frames) {
  FrameBatch batch = {builtin_handle(&arguments[7]), arguments[6].i, arguments[5].i};
  TRY(stack_walk_more(t, arguments[2].j, &batch));
  result->i = batch.end - batch.start;
  return true;
}

BUILTINS_IN(walker, SINCE(25), "java/lang/StackStreamFactory$AbstractStackWalker",
            {"callStackWalk", NULL, call_stack_walk},
            {"fetchStackFrames", "(IJIII[Ljava/lang/Object;)I", fetch_frames});

JVM_EXPORT void JVM_ExpandStackFrameInfo(JNIEnv *env, jobject frame) {
  JNI_ENTER(env);
  Handle info = jni_handle(frame);
  const Method *method;
  jni_leave_pending(stack_walk_method_of(t, info, &method) &&
                    field_set_symbol(t, info, JDK_FRAME_INFO_NAME, method_name(method)) &&
                    (field_get_reference(info, JDK_FRAME_INFO_TYPE) != GC_NULL ||
                     field_set_symbol(t, info, JDK_FRAME_INFO_TYPE, method_descriptor(method))));
}
