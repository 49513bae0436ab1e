// The collector knows a mirror as the owner of its class's type: every instance keeps it alive, and it keeps the
// loader alive. A class's constants are an Object[] that doubles when it is full. Readers take no lock, because an
// index is published only after the array that holds it.
#include "vm/runtime/classes/mirror.h"

#include "vm/runtime/classes/inner_classes.h"
#include "vm/runtime/classes/revision.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/throw.h"

void mirror_set_module(const Class *class) {
  gc_store(jdk_field_address(class_mirror(class), JDK_CLASS_MODULE), module_object(class_module(class)));
}

bool mirror_create(Thread *t, Class *class, Handle out) {
  GcRef mirror = gc_allocate_old(&t->mutator, class->mirror_id);
  if (mirror == GC_NULL)
    return throw_heap_exhausted(t);
  handle_set(out, mirror);
  gc_type_set_owner(class->id, mirror);
  if (class->mirror_id != jdk_loaded_class(JDK_CLASS)->id)
    gc_type_set_owner(class->mirror_id, mirror);
  *(Class **)jdk_field_address(mirror, JDK_CLASS_METADATA) = class;
  gc_store(jdk_field_address(mirror, JDK_CLASS_CLASS_LOADER), loader_object(class->loader));
  if (class->component)
    gc_store(jdk_field_address(mirror, JDK_CLASS_COMPONENT_TYPE), class_mirror(class->component));
  if (jdk_has_field(JDK_CLASS_MODIFIERS)) {
    *(uint16_t *)jdk_field_address(mirror, JDK_CLASS_MODIFIERS) = (uint16_t)class_modifiers(class);
    field_set_boolean(out, JDK_CLASS_PRIMITIVE, class_is_primitive(class));
  }
  return true;
}

// Moves the constants into `larger` if they need it. Returns 0, or else the length of the array that it needs.
static int32_t try_add_constant(Class *class, GcRef value, GcRef larger, int32_t *index) {
  REGISTRY_LOCKED;
  GcRef *field = jdk_field_address(class_mirror(class), JDK_CLASS_CONSTANTS);
  Revision *first = class->first_file.revision;
  int32_t used = class->constants_used;
  bool reuses = first && first->constants.count > 0;
  if (!reuses && (used == 0 || used == gc_array_length(*field))) {
    if (larger == GC_NULL || gc_array_length(larger) <= used)
      return used ? 2 * used : 4;
    for (int32_t i = 0; i < used; i++)
      gc_store((GcRef *)gc_array_elements(larger) + i, class_constant(class, i));
    gc_store(field, larger);
  }
  *index = reuses ? first->constants.items[--first->constants.count] : class->constants_used++;
  gc_store((GcRef *)gc_array_elements(*field) + *index, value);
  return 0;
}

bool class_add_constant(Thread *t, Class *class, Handle value, int32_t *index) {
  HANDLE_SCOPE(scope, t);
  Handle larger = handle_new(&scope);
  for (int32_t length; (length = try_add_constant(class, handle_get(value), handle_get(larger), index));)
    TRY(array_new_of(t, jdk_loaded_class(JDK_OBJECT), length, larger));
  return true;
}

bool class_file_add_constant(Thread *t, ClassFile *file, Handle value, int32_t *index) {
  TRY(class_add_constant(t, file->class, value, index));
  if (file != &file->class->first_file) {
    REGISTRY_LOCKED;
    LIST_ADD(&file->revision->constants, *index);
  }
  return true;
}
