// Method.invoke and Constructor.newInstance, until the JDK has generated an accessor class for a much-used member.
//
// Java has made the access checks. What is left is to check and unbox the arguments, call, and box the result or wrap
// the exception.
#include "vm/classfile/descriptor.h"
#include "vm/jni/entry.h"
#include "vm/runtime/library/boxing.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/reflection.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

static bool convert_argument(HandleScope *scope, GcRef argument, Class *type, Value *out) {
  if (class_is_primitive(type)) {
    if (argument == GC_NULL)
      return throw_new(scope->thread, JDK_ILLEGAL_ARGUMENT_EXCEPTION, NULL);
    Primitive primitive = box_open(argument);
    if (primitive_widen(&primitive, type->element_type)) {
      out->j = primitive.value.j;
      return true;
    }
  } else if (argument == GC_NULL || object_is_instance(argument, type)) {
    out->l = handle_of(scope, argument);
    return true;
  }
  return throw_new(scope->thread, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "argument type mismatch");
}

static bool convert_arguments(HandleScope *scope, Handle executable, Handle arguments, Value *out) {
  GcRef types = reflection_parameter_types(handle_get(executable));
  int32_t count = handle_is_null(arguments) ? 0 : gc_array_length(handle_get(arguments));
  if (count != gc_array_length(types))
    return throw_new(scope->thread, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "wrong number of arguments");
  for (int32_t i = 0; i < count; i++) // Only a failure collects, so `types` stays good.
    TRY(convert_argument(scope, array_get_reference(arguments, i), class_from_mirror(array_references(types)[i]),
                         &out[i]));
  return true;
}

static bool throw_invocation_target(Thread *t) {
  HANDLE_SCOPE(scope, t);
  Handle wrapper = handle_new(&scope), cause = handle_new(&scope);
  exception_take(t, cause);
  TRY(jdk_construct(t, JDK_INVOCATION_TARGET_EXCEPTION_NEW, (Value[]){{.l = wrapper}, {.l = cause}}));
  return throw_object(t, wrapper);
}

static bool invoke(Thread *t, Handle executable, Handle receiver, Handle arguments, Handle out) {
  HANDLE_SCOPE(scope, t);
  TRY(reflection_check(t, handle_get(executable)));
  Method *method = reflection_method(handle_get(executable));
  TRY(class_initialize(t, method->holder));
  bool is_static = method->flags & ACC_STATIC;
  if (!is_static && handle_is_null(receiver))
    return throw_null_pointer(t);
  if (!is_static && !object_is_instance(handle_get(receiver), method->holder))
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "object is not an instance of declaring class");

  Value values[1 + MAX_ARGUMENT_SLOTS], result = {.l = out};
  values[0].l = receiver;
  TRY(convert_arguments(&scope, executable, arguments, values + 1));
  if (!(is_static ? call_method(t, method, values + 1, &result) : call_virtual(t, method, values, &result)))
    return throw_invocation_target(t);
  return method->result_type >= TYPE_REFERENCE || box_new(t, (Primitive){method->result_type, {.j = result.j}}, out);
}

JVM_EXPORT jobject JVM_InvokeMethod(JNIEnv *env, jobject method, jobject receiver, jobjectArray arguments) {
  JNI_ENTER(env);
  return JNI_MAKE(invoke(t, jni_handle(method), jni_handle(receiver), jni_handle(arguments), out));
}

JVM_EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject constructor, jobjectArray arguments) {
  JNI_ENTER(env);
  return JNI_MAKE(reflection_check(t, jni_ref(constructor)) &&
                  object_instantiate(t, reflection_method(jni_ref(constructor))->holder, out) &&
                  invoke(t, jni_handle(constructor), out, jni_handle(arguments), handle_new(&scope)));
}
