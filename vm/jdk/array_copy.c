// System.arraycopy. A leaf does the copies that cannot fail; the native method does the rest and words the errors.
#include "vm/classfile/descriptor.h"
#include "vm/jdk/java_objects.h"
#include "vm/jdk/leaves.h"
#include "vm/jni/entry.h"
#include "vm/runtime/throw.h"

typedef struct {
  GcRef array;
  int32_t position;
} Place;

static bool fits(Place place, int32_t length) {
  return (place.position | length) >= 0 && (int64_t)place.position + length <= gc_array_length(place.array);
}

static void *address_of(Place place, uint32_t shift) {
  return (uint8_t *)gc_array_elements(place.array) + ((size_t)place.position << shift);
}

// Counts the leading elements that `to` can hold.
static int32_t count_storable(Place from, Place to, int32_t length) {
  const Class *source = class_of(from.array), *target = class_of(to.array);
  if (source == target || class_is_subtype(source->component, target->component))
    return length;
  const GcRef *elements = array_references(from.array) + from.position;
  int32_t count = 0;
  while (count < length && (elements[count] == GC_NULL || object_is_instance(elements[count], target->component)))
    count++;
  return count;
}

// A racing thread must never see half of a reference, and memmove does not promise that. Volatile keeps the compiler
// from turning these loops into it.
static void move_references(volatile GcRef *to, const volatile GcRef *from, int32_t count) {
  typedef GcRef Group __attribute__((vector_size(16), aligned(sizeof(GcRef)), may_alias));
  enum { STEP = sizeof(Group) / sizeof(GcRef) };
  if (to <= from) {
    for (; count >= STEP; count -= STEP, to += STEP, from += STEP)
      *(volatile Group *)to = *(const volatile Group *)from;
    for (int32_t i = 0; i < count; i++)
      to[i] = from[i];
  } else {
    for (; count >= STEP; count -= STEP)
      *(volatile Group *)(to + count - STEP) = *(const volatile Group *)(from + count - STEP);
    while (count-- > 0)
      to[count] = from[count];
  }
}

static void move(Place from, Place to, int32_t length, BasicType type) {
  uint32_t shift = type_size_shift(type);
  if (type == TYPE_REFERENCE) {
    move_references(address_of(to, shift), address_of(from, shift), length);
    gc_write_barrier_range(address_of(to, shift), length);
  } else {
    memmove(address_of(to, shift), address_of(from, shift), (size_t)length << shift);
  }
}

LEAF(copy_leaf) {
  Place from = {arguments[0].ref, arguments[1].i}, to = {arguments[2].ref, arguments[3].i};
  int32_t length = arguments[4].i;
  if (from.array == GC_NULL || to.array == GC_NULL)
    return false;
  const Class *source = class_of(from.array), *target = class_of(to.array);
  if (!class_is_array(source) || !class_is_array(target) || source->element_type != target->element_type ||
      !fits(from, length) || !fits(to, length) || (source != target && count_storable(from, to, length) < length))
    return false;
  move(from, to, length, source->element_type);
  return true;
}

LEAVES(system, "java/lang/System", {"arraycopy", NULL, copy_leaf});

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
  int32_t storable = count_storable(from, to, length);
  move(from, to, storable, source->element_type);
  if (storable == length)
    return true;
  if (!class_is_subtype(target->component, source->component))
    return throw_mismatch(t, source->component->binary_name, target->component->binary_name);
  return throw_new(t, JDK_ARRAY_STORE_EXCEPTION,
                   "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                   "destination array, %s",
                   source->component->binary_name, target->component->binary_name);
}

JVM_EXPORT void JVM_ArrayCopy(JNIEnv *env, jclass unused, jobject source, jint source_position, jobject target,
                              jint target_position, jint length) {
  (void)unused;
  JNI_ENTER(env);
  jni_leave_pending(
      copy(t, (Place){jni_ref(source), source_position}, (Place){jni_ref(target), target_position}, length));
}
