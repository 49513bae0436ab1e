// Conversions between the forms that a primitive value takes. The boxes and their fields are well-known rows in the
// order of BasicType, so a type is an index into both.
#include "vm/runtime/library/boxing.h"

#include "vm/runtime/heap/typed_access.h"
#include "vm/runtime/library/java_objects.h"

Primitive primitive_load(BasicType type, const void *address) {
  return (Primitive){type, {.bits = load_typed(address, type, __ATOMIC_RELAXED)}};
}

void primitive_store(Primitive primitive, void *address) {
  store_typed(address, primitive.type, primitive.value, __ATOMIC_RELAXED);
}

bool primitive_widens(BasicType from, BasicType to) {
  static const uint8_t ranks[TYPE_VOID + 1] = {[TYPE_BYTE] = 1, [TYPE_CHAR] = 2,  [TYPE_SHORT] = 2, [TYPE_INT] = 3,
                                               [TYPE_LONG] = 4, [TYPE_FLOAT] = 5, [TYPE_DOUBLE] = 6};
  return from == to || (ranks[from] != 0 && ranks[from] < ranks[to] && to != TYPE_CHAR);
}

bool primitive_widen(Primitive *primitive, BasicType to) {
  BasicType from = primitive->type;
  TRY(primitive_widens(from, to));
  if (from == to)
    return true;
  Slot *value = &primitive->value;
  int64_t whole = from == TYPE_LONG ? value->j : value->i;
  if (to == TYPE_DOUBLE)
    value->d = from == TYPE_FLOAT ? (double)value->f : (double)whole;
  else if (to == TYPE_FLOAT)
    value->f = (float)whole;
  else if (to == TYPE_LONG)
    value->j = whole;
  primitive->type = to;
  return true;
}

static void *contents(GcRef box, BasicType type) {
  return jdk_field_address(box, (JdkField)(JDK_BOOLEAN_VALUE + (type - TYPE_BOOLEAN)));
}

bool box_new(Thread *t, Primitive primitive, Handle out) {
  TRY(jdk_object_new(t, box_class(primitive.type), out));
  primitive_store(primitive, contents(handle_get(out), primitive.type));
  return true;
}

Primitive box_open(GcRef object) {
  if (object != GC_NULL)
    for (BasicType type = TYPE_LONG; type >= TYPE_BOOLEAN; type--)
      if (class_of(object) == jdk_loaded_class(box_class(type)))
        return primitive_load(type, contents(object, type));
  return (Primitive){.type = TYPE_REFERENCE};
}
