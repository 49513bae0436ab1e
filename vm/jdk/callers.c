// The natives that ask who is calling: for caller-sensitive methods and deserialization.
#include "vm/jdk/callers.h"

#include "vm/jni/entry.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/reflection.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"

static bool extends(const Class *class, JdkClass id) {
  const Class *super = jdk_loaded_class(id);
  return super && class_is_subtype(class, super);
}

bool callers_next(FrameWalker *walker) {
  while (frame_walker_next(walker))
    if (!reflection_only_carries_a_call(walker->method))
      return true;
  return false;
}

// The top frame is Reflection.getCallerClass, and the next the method that wants to know its caller.
BUILTIN(get_caller_class) {
  FrameWalker walker = frame_walker_start(&t->stack);
  frame_walker_next(&walker);
  if (frame_walker_next(&walker) && !(walker.method->traits & METHOD_CALLER_SENSITIVE))
    return throw_new(t, JDK_INTERNAL_ERROR, "CallerSensitive annotation expected at frame 1");
  result->ref = callers_next(&walker) ? class_mirror(walker.method->holder) : GC_NULL;
  return true;
}

BUILTINS(reflection, "jdk/internal/reflect/Reflection", {"getCallerClass", NULL, get_caller_class});

JVM_EXPORT jobject JVM_LatestUserDefinedLoader(JNIEnv *env) {
  JNI_ENTER(env);
  for (FrameWalker walker = frame_walker_start(&t->stack); callers_next(&walker);) {
    const Loader *loader = walker.method->holder->loader;
    if (loader != &boot_loader && !loader->is_platform && !extends(walker.method->holder, JDK_CONSTRUCTOR_ACCESSOR))
      return jni_return(&scope, loader_object(loader));
  }
  return NULL;
}
