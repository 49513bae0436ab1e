// Allocation from C: the collector's bump path, then its slow path, and Java's rules around them.
#include "vm/runtime/heap/object.h"

#include "vm/runtime/heap/heap.h"
#include "vm/runtime/throw.h"

// HotSpot's limit. The class library's growth policies allow for it.
enum { MAX_ARRAY_LENGTH = INT32_MAX - 2 };

static bool deliver(Thread *t, GcRef object, Handle out) {
  if (object == GC_NULL)
    return throw_heap_exhausted(t);
  handle_set(out, object);
  return true;
}

bool object_new(Thread *t, Class *class, Handle out) {
  GcRef object = gc_try_allocate(&t->mutator, class->id, class->instance_size_bytes);
  return deliver(t, object != GC_NULL ? object : heap_settle(t, gc_allocate(&t->mutator, class->id)), out);
}

bool object_register_finalizer(Thread *t, Handle object) {
  return !class_of(handle_get(object))->has_finalizer ||
         jdk_call(t, JDK_FINALIZER_REGISTER, &(Value){.l = object}, NULL);
}

bool object_instantiate(Thread *t, Class *class, Handle out) {
  if (class == jdk_loaded_class(JDK_CLASS))
    return throw_new(t, JDK_ILLEGAL_ACCESS_EXCEPTION, "%s", class->binary_name);
  if (class->kind != KIND_INSTANCE || class->flags & (ACC_INTERFACE | ACC_ABSTRACT))
    return throw_new(t, JDK_INSTANTIATION_EXCEPTION, "%s", class->binary_name);
  return class_initialize(t, class) && object_new(t, class, out);
}

static bool check_length(Thread *t, int32_t length) {
  return length >= 0 || throw_new(t, JDK_NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", length);
}

bool array_new(Thread *t, Class *array_class, int32_t length, Handle out) {
  TRY(check_length(t, length));
  if (length > MAX_ARRAY_LENGTH)
    return throw_out_of_memory(t, "Requested array size exceeds VM limit");
  size_t size_bytes = gc_array_size_bytes(length, type_size_shift(array_class->element_type));
  GcRef array = gc_try_allocate_array(&t->mutator, array_class->id, size_bytes, length);
  if (array == GC_NULL)
    array = heap_settle(t, gc_allocate_array(&t->mutator, array_class->id, length));
  return deliver(t, array, out);
}

bool array_new_primitive(Thread *t, BasicType element, int32_t length, Handle out) {
  return array_new(t, class_of_primitive_array(element), length, out);
}

bool array_new_of(Thread *t, Class *component, int32_t length, Handle out) {
  Class *array_class;
  return class_array_of(t, component, &array_class) && array_new(t, array_class, length, out);
}

// Recurses once for each dimension, so at most 255 deep.
static bool fill_dimensions(Thread *t, Class *array_class, uint32_t dimensions, const int32_t *lengths, Handle out) {
  HANDLE_SCOPE(scope, t);
  Handle array = handle_new(&scope), element = handle_new(&scope);
  TRY(array_new(t, array_class, lengths[0], array));
  for (int32_t i = 0; dimensions > 1 && i < lengths[0]; i++) {
    TRY(fill_dimensions(t, array_class->component, dimensions - 1, lengths + 1, element));
    array_set_reference(array, i, element);
  }
  return deliver(t, handle_get(array), out);
}

bool array_new_multi(Thread *t, Class *array_class, uint32_t dimensions, const int32_t *lengths, Handle out) {
  for (uint32_t i = 0; i < dimensions; i++)
    TRY(check_length(t, lengths[i]));
  return fill_dimensions(t, array_class, dimensions, lengths, out);
}

// The copy is not yet shared, but the original may be written meanwhile, so references are copied whole.
void object_copy_contents(GcRef to, GcRef from) {
  const Class *class = class_of(from);
  size_t size_bytes = gc_object_size_bytes(from);
  if (class_is_array(class) && class->element_type != TYPE_REFERENCE) {
    memcpy(object_at(to, GC_FIELDS_OFFSET), object_at(from, GC_FIELDS_OFFSET), size_bytes - GC_FIELDS_OFFSET);
    return;
  }
  for (size_t offset = GC_FIELDS_OFFSET; offset < size_bytes; offset += sizeof(uint64_t))
    *(uint64_t *)object_at(to, offset) = __atomic_load_n((uint64_t *)object_at(from, offset), __ATOMIC_RELAXED);
  gc_write_barrier_object(to);
}

bool object_clone(Thread *t, Handle object, Handle out) {
  HANDLE_SCOPE(scope, t);
  Handle copy = handle_new(&scope);
  Class *class = class_of(handle_get(object));
  if (class_is_array(class))
    TRY(array_new(t, class, gc_array_length(handle_get(object)), copy));
  else if (object_is_cloneable(handle_get(object)))
    TRY(object_new(t, class, copy));
  else
    return throw_new(t, JDK_CLONE_NOT_SUPPORTED_EXCEPTION, "%s", class->binary_name);
  object_copy_contents(handle_get(copy), handle_get(object));
  return object_register_finalizer(t, copy) && deliver(t, handle_get(copy), out);
}
