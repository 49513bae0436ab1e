// JNI's Call...Method and NewObject functions: three ways to choose the method, three ways to pass the arguments and
// ten types of result. Macros make the combinations, and all of them end in `call`.
#include "vm/jni/functions.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

typedef enum { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC, CALL_NEW } CallKind;

// The arguments come from `list`, or from `array` if there is no list.
typedef struct {
  va_list *list;
  const jvalue *array;
} Arguments;

typedef union {
  Value value;
  jobject object;
} Result;

static Value value_from_array(BasicType type, jvalue argument) {
  if (type == TYPE_REFERENCE)
    return (Value){.l = jni_handle(argument.l)};
  return (Value){.j = type == TYPE_BOOLEAN ? argument.z != 0 : (int64_t)load_typed(&argument, type, __ATOMIC_RELAXED)};
}

// C promotes small integers to int, and float to double.
jvalue jni_next_argument(BasicType type, va_list *list) {
  switch (type) {
  case TYPE_BOOLEAN: return (jvalue){.z = va_arg(*list, int) != 0};
  case TYPE_FLOAT: return (jvalue){.f = (jfloat)va_arg(*list, double)};
  case TYPE_DOUBLE: return (jvalue){.d = va_arg(*list, double)};
  case TYPE_LONG: return (jvalue){.j = va_arg(*list, jlong)};
  case TYPE_REFERENCE: return (jvalue){.l = va_arg(*list, jobject)};
  default: return (jvalue){.i = va_arg(*list, int)};
  }
}

static bool dispatch(Thread *t, CallKind kind, Method *method, const Value *values, Value *result) {
  if (kind == CALL_STATIC)
    return class_initialize(t, method->holder) && call_method(t, method, values, result);
  if (handle_is_null(values[0].l))
    return throw_null_pointer(t);
  return kind == CALL_VIRTUAL ? call_virtual(t, method, values, result) : call_method(t, method, values, result);
}

// `target` is the receiver, or the class to make an instance of. The result is zero if the call throws.
static Result call(JNIEnv *env, CallKind kind, jobject target, jmethodID id, Arguments arguments) {
  JNI_ENTER_FOR_JAVA(env);
  Method *method = (Method *)id;
  Value values[1 + MAX_ARGUMENT_SLOTS], *next = values;
  if (kind != CALL_STATIC)
    next++->l = kind == CALL_NEW ? handle_new(&scope) : jni_handle(target);
  for (ParameterWalker p = parameter_walker_start(method_descriptor(method)); parameter_walker_next(&p);)
    *next++ = value_from_array(p.type, arguments.list ? jni_next_argument(p.type, arguments.list) : *arguments.array++);
  Value result = {.l = handle_new(&scope)};
  if ((kind == CALL_NEW && !object_instantiate(t, jni_class(target), values[0].l)) ||
      !dispatch(t, kind, method, values, &result))
    return (Result){.object = NULL};
  if (kind != CALL_NEW && method->result_type != TYPE_REFERENCE)
    return (Result){.value = result};
  return (Result){.object = jni_return(&scope, handle_get(kind == CALL_NEW ? values[0].l : result.l))};
}

// The parameters between the JNIEnv and the method, for each kind of call.
#define TARGET_CALL_VIRTUAL jobject target
#define TARGET_CALL_NONVIRTUAL jobject target, jclass
#define TARGET_CALL_STATIC jclass target
#define TARGET_CALL_NEW jclass target

// Defines Name, NameV and NameA. `finish` is the statement that returns what is wanted of `result`.
#define DEFINE_CALLS(Name, kind, Type, finish) \
  JNI_FUNCTION(Type, Name, TARGET_##kind, jmethodID id, ...) { \
    va_list list; \
    va_start(list, id); \
    Result result = call(env, kind, target, id, (Arguments){.list = &list}); \
    va_end(list); \
    finish; \
  } \
  JNI_FUNCTION(Type, Name##V, TARGET_##kind, jmethodID id, va_list given) { \
    va_list list; \
    va_copy(list, given); \
    Result result = call(env, kind, target, id, (Arguments){.list = &list}); \
    va_end(list); \
    finish; \
  } \
  JNI_FUNCTION(Type, Name##A, TARGET_##kind, jmethodID id, const jvalue *array) { \
    Result result = call(env, kind, target, id, (Arguments){.array = array}); \
    finish; \
  }

#define DEFINE_CALLS_RETURNING(Name, Type, finish) \
  DEFINE_CALLS(Call##Name##Method, CALL_VIRTUAL, Type, finish) \
  DEFINE_CALLS(CallNonvirtual##Name##Method, CALL_NONVIRTUAL, Type, finish) \
  DEFINE_CALLS(CallStatic##Name##Method, CALL_STATIC, Type, finish)
#define DEFINE_PRIMITIVE_CALLS(Name, Type, type, member) \
  DEFINE_CALLS_RETURNING(Name, Type, return (Type)result.value.member)

JNI_PRIMITIVE_TYPES(DEFINE_PRIMITIVE_CALLS)
DEFINE_CALLS_RETURNING(Object, jobject, return result.object)
DEFINE_CALLS_RETURNING(Void, void, (void)result)
DEFINE_CALLS(NewObject, CALL_NEW, jobject, return result.object)

JNI_FUNCTION(jobject, AllocObject, jclass class) {
  JNI_ENTER_FOR_JAVA(env);
  return JNI_MAKE(object_instantiate(t, jni_class(class), out));
}
