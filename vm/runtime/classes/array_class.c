// The classes that have no class file: those of arrays (JVMS 5.3.3) and of primitive types.
//
// An array class lives in its element class's arena, and the two mirrors point at each other, so they unload together.
#include "vm/runtime/classes/class.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/dispatch.h"
#include "vm/runtime/classes/layout.h"
#include "vm/runtime/classes/mirror.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/loading/registry.h"
#include "vm/runtime/loading/unloading.h"
#include "vm/runtime/throw.h"

static Class *primitives[TYPE_VOID + 1];
static Class *array_interfaces[2];

Class *class_of_primitive(BasicType type) { return primitives[type]; }
Class *class_of_primitive_array(BasicType type) { return primitives[type]->array_class; }

// A class with the loader, package and lifetime of `like`.
static Class *new_class(const Class *like, ClassKind kind, BasicType element_type) {
  Class *class =
      arena_allocate(like->arena, sizeof *class + jdk_loaded_class(JDK_OBJECT)->vtable_length * sizeof(Method *));
  class->kind = kind;
  class->well_known = JDK_CLASSES_LISTED;
  class->element_type = element_type;
  class->state = CLASS_INITIALIZED;
  class->flags = (like->flags & ACC_PUBLIC) | ACC_ABSTRACT | ACC_FINAL;
  class->permanent = like->permanent;
  class->loader = like->loader;
  class->package = like->package;
  class->arena = like->arena;
  class->file = &class->first_file;
  class->fields = ARENA_NEW(class->arena, Field, 0);
  class->methods = ARENA_NEW(class->arena, Method, 0);
  return class;
}

static bool complete(Thread *t, Class *class, Handle mirror) {
  dispatch_build(class);
  if (layout_without_fields(class) ? mirror_create(t, class, mirror) : throw_out_of_memory(t, "Metaspace"))
    return true;
  unloading_free_types(class);
  return false;
}

static Symbol array_name(const Class *component, Symbol component_name) {
  char *name = arena_allocate(component->arena, component_name.length + sizeof "[L;"), *end = stpcpy(name, "[");
  if (component->kind != KIND_ARRAY)
    *end++ = type_letter(class_is_primitive(component) ? component->element_type : TYPE_REFERENCE);
  if (component->kind != KIND_PRIMITIVE)
    end = mempcpy(end, component_name.bytes, component_name.length);
  if (component->kind == KIND_INSTANCE)
    *end++ = ';';
  return (Symbol){name, end - name};
}

// Makes the array classes that the display of an array of `component` names, the shallowest first.
static bool make_display_parents(Thread *t, const Class *component) {
  for (uint32_t i = 0; i < DISPLAY_SIZE && component->display[i] && component->display[i] != component; i++)
    TRY(class_array_of(t, component->display[i], &(Class *){NULL}));
  return true;
}

bool class_array_of(Thread *t, Class *component, Class **out) {
  *out = component->array_class;
  if (*out)
    return true;
  if (component == primitives[TYPE_VOID] || descriptor_dimensions(component->name) == MAX_ARRAY_DIMENSIONS)
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, NULL);
  HANDLE_SCOPE(scope, t);
  Handle component_mirror = handle_of(&scope, class_mirror(component)), mirror = handle_new(&scope);
  TRY(make_display_parents(t, component));
  Class *class =
      new_class(component, KIND_ARRAY, class_is_primitive(component) ? component->element_type : TYPE_REFERENCE);
  class->name = array_name(component, component->name);
  class->binary_name = array_name(component, symbol_of(component->binary_name)).bytes;
  class->component = component;
  class->super = jdk_loaded_class(JDK_OBJECT);
  class->interfaces = array_interfaces;
  class->interface_count = 2;
  TRY(complete(t, class, mirror));

  REGISTRY_LOCKED;
  if (!component->array_class) { // Otherwise another thread has won, and this class is garbage.
    field_set_reference(component_mirror, JDK_CLASS_ARRAY_MIRROR, mirror);
    registry_add_class(class);
    component->array_class = class;
  }
  *out = component->array_class;
  return true;
}

static bool make_primitive(Thread *t, BasicType type) {
  HANDLE_SCOPE(scope, t);
  Class *class = primitives[type] = new_class(jdk_loaded_class(JDK_OBJECT), KIND_PRIMITIVE, type);
  class->binary_name = type_keyword(type);
  class->name = symbol_of(class->binary_name);
  TRY(complete(t, class, handle_new(&scope)));
  REGISTRY_LOCKED;
  registry_add_class(class);
  return true;
}

bool array_class_start(Thread *t) {
  TRY(jdk_class(t, JDK_CLONEABLE, &array_interfaces[0]) && jdk_class(t, JDK_SERIALIZABLE, &array_interfaces[1]));
  for (int type = TYPE_BOOLEAN; type <= TYPE_LONG; type++)
    TRY(make_primitive(t, type) && class_array_of(t, primitives[type], &(Class *){NULL}));
  return make_primitive(t, TYPE_VOID);
}
