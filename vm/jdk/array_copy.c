// System.arraycopy. A leaf does the copies that succeed, and the native method words the errors.
#include "vm/classfile/descriptor.h"
#include "vm/jdk/leaves/leaf_support.h"
#include "vm/jni/entry.h"
#include "vm/runtime/throw.h"

typedef struct {
  GcRef array;
  int32_t position;
} Place;

static bool fits(Place place, int32_t length) { return array_has_range(place.array, place.position, length); }

// Copies up to the first element that `to` cannot hold, and returns the count. An element that needs a check is read
// only once, because another thread may be changing it.
static int32_t move(Place from, Place to, int32_t length) {
  const Class *source = class_of(from.array), *target = class_of(to.array);
  int32_t count = length;
  if (source == target || class_is_subtype(source->component, target->component))
    array_move(to.array, to.position, from.array, from.position, length);
  else
    for (count = 0; count < length; count++) {
      GcRef element = __atomic_load_n(array_references(from.array) + from.position + count, __ATOMIC_RELAXED);
      if (element != GC_NULL && !object_is_instance(element, target->component))
        break;
      STORE(GcRef, array_references(to.array) + to.position + count, element, __ATOMIC_RELEASE);
    }
  if (target->element_type == TYPE_REFERENCE)
    gc_write_barrier_range(array_references(to.array) + to.position, count);
  return count;
}

// It may decline after copying some elements. The arrays are distinct then, so copying those again does no harm.
LEAF(copy_leaf) {
  Place from = {arguments[0].ref, arguments[1].i}, to = {arguments[2].ref, arguments[3].i};
  int32_t length = arguments[4].i;
  TRY(from.array != GC_NULL && to.array != GC_NULL);
  const Class *source = class_of(from.array), *target = class_of(to.array);
  return class_is_array(source) && class_is_array(target) && source->element_type == target->element_type &&
         fits(from, length) && fits(to, length) && move(from, to, length) == length;
}

LEAVES(system, RELEASES(17, 25), "java/lang/System", {"arraycopy", NULL, copy_leaf});

static const char *element_word(GcRef array) {
  BasicType type = class_of(array)->element_type;
  return type == TYPE_REFERENCE ? "object array" : type_keyword(type);
}

static bool check_is_array(Thread *t, GcRef object, const char *role) {
  return class_is_array(class_of(object)) ||
         throw_new(t, JDK_ARRAY_STORE_EXCEPTION, "arraycopy: %s type %s is not an array", role,
                   class_of(object)->binary_name);
}

static bool throw_bounds(Thread *t, const char *role, int64_t index, GcRef array) {
  return throw_new(t, JDK_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "arraycopy: %s index %lld out of bounds for %s[%d]",
                   role, (long long)index, element_word(array), gc_array_length(array));
}

static bool check_bounds(Thread *t, Place from, Place to, int32_t length) {
  if (from.position < 0)
    return throw_bounds(t, "source", from.position, from.array);
  if (to.position < 0)
    return throw_bounds(t, "destination", to.position, to.array);
  if (length < 0)
    return throw_new(t, JDK_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "arraycopy: length %d is negative", length);
  if (!fits(from, length))
    return throw_bounds(t, "last source", (int64_t)from.position + length, from.array);
  return fits(to, length) || throw_bounds(t, "last destination", (int64_t)to.position + length, to.array);
}

static bool throw_mismatch(Thread *t, const char *source, const char *target) {
  return throw_new(t, JDK_ARRAY_STORE_EXCEPTION, "arraycopy: type mismatch: can not copy %s[] into %s[]", source,
                   target);
}

static bool copy(Thread *t, Place from, Place to, int32_t length) {
  if (from.array == GC_NULL || to.array == GC_NULL)
    return throw_null_pointer(t);
  TRY(check_is_array(t, from.array, "source") && check_is_array(t, to.array, "destination"));
  const Class *source = class_of(from.array), *target = class_of(to.array);
  if (source->element_type != target->element_type)
    return throw_mismatch(t, element_word(from.array), element_word(to.array));
  TRY(check_bounds(t, from, to, length));
  if (move(from, to, length) == length)
    return true;
  if (!class_is_subtype(target->component, source->component))
    return throw_mismatch(t, source->component->binary_name, target->component->binary_name);
  return throw_new(t, JDK_ARRAY_STORE_EXCEPTION,
                   "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                   "destination array, %s",
                   source->component->binary_name, target->component->binary_name);
}

JVM_EXPORT void JVM_ArrayCopy(JNIEnv *env, jclass, jobject source, jint source_position, jobject target,
                              jint target_position, jint length) {
  JNI_ENTER(env);
  jni_leave_pending(
      copy(t, (Place){jni_ref(source), source_position}, (Place){jni_ref(target), target_position}, length));
}
