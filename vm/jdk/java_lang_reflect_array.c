// The natives of java.lang.reflect.Array. The JDK's type codes are the numbers of BasicType.
#include "vm/classfile/descriptor.h"
#include "vm/jdk/leaves/leaf_support.h"
#include "vm/jni/entry.h"
#include "vm/runtime/library/boxing.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/throw.h"

static bool check_array(Thread *t, GcRef array) {
  if (array == GC_NULL)
    return throw_null_pointer(t);
  return class_is_array(class_of(array)) || throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Argument is not an array");
}

static bool check_primitive_array(Thread *t, GcRef array) {
  TRY(check_array(t, array));
  return class_of(array)->element_type != TYPE_REFERENCE ||
         throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Argument is not an array of primitive type");
}

static bool check_index(Thread *t, GcRef array, int32_t index) {
  return (index >= 0 && index < gc_array_length(array)) || throw_new(t, JDK_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, NULL);
}

static bool widen(Thread *t, Primitive *primitive, BasicType to) {
  return primitive_widen(primitive, to) || throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "argument type mismatch");
}

static void *element_address(GcRef array, int32_t index) {
  return (uint8_t *)gc_array_elements(array) + ((size_t)index << type_size_shift(class_of(array)->element_type));
}

static Primitive load(GcRef array, int32_t index) {
  return primitive_load(class_of(array)->element_type, element_address(array, index));
}

static bool store(Thread *t, GcRef array, int32_t index, Primitive primitive) {
  TRY(check_index(t, array, index) && widen(t, &primitive, class_of(array)->element_type));
  primitive_store(primitive, element_address(array, index));
  return true;
}

BUILTIN(get_length) {
  TRY(check_array(t, arguments[0].ref));
  result->i = gc_array_length(arguments[0].ref);
  return true;
}

OBJECT_BUILTIN(get_element) {
  GcRef array = arguments[0].ref;
  TRY(check_array(t, array) && check_index(t, array, arguments[1].i));
  Primitive element = load(array, arguments[1].i);
  if (element.type != TYPE_REFERENCE)
    return box_new(t, element, out);
  handle_set(out, element.value.ref);
  return true;
}

JVM_EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jint type) {
  JNI_ENTER(env);
  jvalue value = {.j = 0};
  if (check_primitive_array(t, jni_ref(array)) && check_index(t, jni_ref(array), index)) {
    Primitive element = load(jni_ref(array), index);
    if (widen(t, &element, (BasicType)type))
      primitive_store(element, &value);
  }
  return value;
}

BUILTIN(set_element) {
  GcRef array = arguments[0].ref, value = arguments[2].ref;
  int32_t index = arguments[1].i;
  TRY(check_array(t, array));
  Class *component = class_of(array)->component;
  if (class_is_primitive(component))
    return value == GC_NULL ? throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, NULL)
                            : store(t, array, index, box_open(value));
  TRY(check_index(t, array, index));
  if (value != GC_NULL && !object_is_instance(value, component))
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "array element type mismatch");
  gc_store(element_address(array, index), value);
  return true;
}

JVM_EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue value, unsigned char type) {
  JNI_ENTER(env);
  jni_leave_pending(check_primitive_array(t, jni_ref(array)) &&
                    store(t, jni_ref(array), index, primitive_load((BasicType)type, &value)));
}

OBJECT_BUILTIN(new_array) {
  if (arguments[0].ref == GC_NULL)
    return throw_null_pointer(t);
  if (arguments[1].i < 0)
    return throw_new(t, JDK_NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", arguments[1].i);
  return array_new_of(t, class_in(arguments), arguments[1].i, out);
}

OBJECT_BUILTIN(new_multi_array) {
  GcRef element = arguments[0].ref, dimensions = arguments[1].ref;
  if (element == GC_NULL || dimensions == GC_NULL)
    return throw_null_pointer(t);
  int32_t count = gc_array_length(dimensions), lengths[MAX_ARRAY_DIMENSIONS];
  if (count == 0 || count > MAX_ARRAY_DIMENSIONS)
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Wrong number of dimensions");
  memcpy(lengths, gc_array_elements(dimensions), count * sizeof *lengths);
  Class *class = class_from_mirror(element);
  for (int32_t i = 0; i < count; i++)
    TRY(class_array_of(t, class, &class));
  return array_new_multi(t, class, count, lengths, out);
}

LEAF(get_length_leaf) {
  GcRef array = arguments[0].ref;
  TRY(array != GC_NULL && class_is_array(class_of(array)));
  result->i = gc_array_length(array);
  return true;
}

LEAF(new_array_leaf) {
  const Class *class = arguments[0].ref == GC_NULL ? NULL : class_in(arguments)->array_class;
  return class && leaf_return_new(result, leaf_try_new_array(class, arguments[1].i));
}

BUILTINS(array, "java/lang/reflect/Array", {"getLength", NULL, get_length}, {"get", NULL, get_element},
         {"set", NULL, set_element}, {"newArray", NULL, new_array}, {"multiNewArray", NULL, new_multi_array});
LEAVES(array, RELEASES(17, 25), "java/lang/reflect/Array", {"getLength", NULL, get_length_leaf},
       {"newArray", NULL, new_array_leaf});
