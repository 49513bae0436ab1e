// JNI's functions for arrays. Get...ArrayElements copies; GetPrimitiveArrayCritical pins.
#include "vm/jni/functions.h"

#include "vm/jni/pins.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/throw.h"

static size_t bytes_for(jarray array, jsize count) {
  return (size_t)count << type_size_shift(class_of(jni_ref(array))->element_type);
}

static size_t size_in_bytes(jarray array) { return bytes_for(array, gc_array_length(jni_ref(array))); }

JNI_FUNCTION(jsize, GetArrayLength, jarray array) {
  JNI_ENTER(env);
  return gc_array_length(jni_ref(array));
}

JNI_FUNCTION(jobjectArray, NewObjectArray, jsize length, jclass component, jobject initial) {
  JNI_ENTER_FOR_JAVA(env);
  Handle array = handle_new(&scope);
  if (!class_initialize(t, jni_class(component)) || !array_new_of(t, jni_class(component), length, array))
    return NULL;
  for (jsize i = 0; initial && i < length; i++)
    array_set_reference(array, i, jni_handle(initial));
  return jni_return(&scope, handle_get(array));
}

static bool check_index(Thread *t, jarray array, jsize index) {
  int32_t length = gc_array_length(jni_ref(array));
  return (index >= 0 && index < length) || throw_array_index(t, index, length);
}

JNI_FUNCTION(jobject, GetObjectArrayElement, jobjectArray array, jsize index) {
  JNI_ENTER(env);
  return check_index(t, array, index) ? jni_return(&scope, array_get_reference(jni_handle(array), index)) : NULL;
}

JNI_FUNCTION(void, SetObjectArrayElement, jobjectArray array, jsize index, jobject value) {
  JNI_ENTER(env);
  if (!check_index(t, array, index))
    return;
  Class *component = class_of(jni_ref(array))->component;
  if (jni_ref(value) == GC_NULL || object_is_instance(jni_ref(value), component))
    array_set_reference(jni_handle(array), index, jni_handle(value));
  else
    throw_new(t, JDK_ARRAY_STORE_EXCEPTION, "type mismatch: can not store %s to %s[%d]",
              class_of(jni_ref(value))->binary_name, component->binary_name, index);
}

static jarray new_primitive_array(JNIEnv *env, BasicType type, jsize length) {
  JNI_ENTER(env);
  return JNI_MAKE(array_new_primitive(t, type, length, out));
}

static void *get_elements(JNIEnv *env, jarray array, jboolean *is_copy) {
  JNI_ENTER(env);
  void *copy = jni_allocate_copy(t, size_in_bytes(array) + 1, is_copy); // An empty array needs an address too.
  return copy ? memcpy(copy, array_data(jni_ref(array)), size_in_bytes(array)) : NULL;
}

static void release_elements(JNIEnv *env, jarray array, void *copy, jint mode) {
  JNI_ENTER(env);
  if (mode != JNI_ABORT)
    memcpy(array_data(jni_ref(array)), copy, size_in_bytes(array));
  if (mode != JNI_COMMIT)
    free(copy);
}

// Copies from the array into `to`, or into it from `from`. The other is NULL.
static void copy_region(JNIEnv *env, jarray array, jsize start, jsize count, void *to, const void *from) {
  JNI_ENTER(env);
  int32_t length = gc_array_length(jni_ref(array));
  if (count < 0) {
    throw_new(t, JDK_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "Length %d is negative", count);
  } else if (start < 0 || start > length - count) {
    throw_new(t, JDK_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "Array region %d..%ld out of bounds for length %d", start,
              (long)start + count, length);
  } else if (count > 0) {
    uint8_t *region = (uint8_t *)array_data(jni_ref(array)) + bytes_for(array, start);
    memcpy(to ? to : region, from ? from : region, bytes_for(array, count));
  }
}

JNI_FUNCTION(void *, GetPrimitiveArrayCritical, jarray array, jboolean *is_copy) {
  JNI_ENTER(env);
  if (is_copy)
    *is_copy = JNI_FALSE;
  pins_take(t, jni_ref(array));
  return array_data(jni_ref(array));
}

// Whatever the mode, as on HotSpot: nothing was copied, so there is nothing to commit or abort.
JNI_FUNCTION(void, ReleasePrimitiveArrayCritical, jarray array, void *, jint) {
  JNI_ENTER(env);
  pins_release(t, jni_ref(array), "ReleasePrimitiveArrayCritical");
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type.
#define DEFINE_ARRAY_FUNCTIONS(Name, Type, type, ...) \
  JNI_FUNCTION(jarray, New##Name##Array, jsize length) { return new_primitive_array(env, type, length); } \
  JNI_FUNCTION(Type *, Get##Name##ArrayElements, jarray array, jboolean *is_copy) { \
    return get_elements(env, array, is_copy); \
  } \
  JNI_FUNCTION(void, Release##Name##ArrayElements, jarray array, Type *copy, jint mode) { \
    release_elements(env, array, copy, mode); \
  } \
  JNI_FUNCTION(void, Get##Name##ArrayRegion, jarray array, jsize start, jsize count, Type *to) { \
    copy_region(env, array, start, count, to, NULL); \
  } \
  JNI_FUNCTION(void, Set##Name##ArrayRegion, jarray array, jsize start, jsize count, const Type *from) { \
    copy_region(env, array, start, count, NULL, from); \
  }
// NOLINTEND(bugprone-macro-parentheses)

JNI_PRIMITIVE_TYPES(DEFINE_ARRAY_FUNCTIONS)
