// Each class name gets a number when it is first met, so types compare as integers, and an array type is its element's
// number and a count. A class is loaded only when two different names must be related, and then as HotSpot would: the
// target first, and the source only if the target is no interface.
#include "vm/runtime/verifier/verification_type.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"

#include <ctype.h>

typedef struct NamedClass {
  Symbol name;
  Class *class; // NULL until it is needed.
} NamedClass;

// A step takes a few nanoseconds. No compiler's output comes near this.
enum { BASE_STEPS = 100 * 1000 * 1000, STEPS_PER_BYTE = 1000 };

static uint32_t id_of(Verification *v, Symbol name) {
  uint32_t id = (uintptr_t)symbol_map_get(&v->ids, name);
  if (id)
    return id;
  if (v->name_count >= v->name_capacity) {
    v->name_capacity = 4 * v->name_count;
    v->names = memory_resize(v->names, v->name_capacity, sizeof *v->names);
  }
  id = v->name_count++;
  v->names[id] = (NamedClass){name, NULL};
  symbol_map_put(&v->ids, name, (void *)(uintptr_t)id);
  return id;
}

Verification verification_start(Thread *t, const ClassFile *file) {
  Class *class = file->class;
  static const JdkClass fixed[] = {JDK_OBJECT, JDK_THROWABLE,   JDK_STRING,
                                   JDK_CLASS,  JDK_METHOD_TYPE, JDK_METHOD_HANDLE};
  Verification v = {.thread = t,
                    .class = class,
                    .file = file,
                    .name_count = ID_OBJECT,
                    .steps_left = BASE_STEPS + (int64_t)STEPS_PER_BYTE * file->bytes.length};
  for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++)
    id_of(&v, jdk_class_name(fixed[i]));
  // A descriptor that spells the name of a hidden class means some other class.
  v.this_type = vtype_object(id_of(&v, class->hidden ? symbol_of("") : class->name), 0);
  v.names[v.this_type.id] = (NamedClass){class->name, class};
  return v;
}

void verification_end(Verification *v) {
  symbol_map_free(&v->ids);
  free(v->names);
}

bool verification_fail(const Verification *v, const char *fault, const char *reason) {
  uint8_t opcode = v->bci < v->method->bytecode_length ? v->method->bytecode[v->bci] : OPCODE_COUNT;
  AUTO_FREE char *instruction = memory_format("%s", opcode < OPCODE_COUNT ? opcode_table[opcode].name : "<invalid>");
  for (char *at = instruction; *at; at++)
    *at = (char)(isupper(*at) ? *at - 'A' + 'a' : *at);
  return throw_new(v->thread, JDK_VERIFY_ERROR, "%s\nException Details:\n  Location:\n    %.*s.%.*s%.*s @%u: %s%s%s",
                   fault, SYMBOL_ARGS(v->class->name), SYMBOL_ARGS(method_name(v->method)),
                   SYMBOL_ARGS(method_descriptor(v->method)), v->bci, instruction, reason ? "\n  Reason:\n    " : "",
                   reason ? reason : "");
}

VerificationType vtype_of_descriptor(Verification *v, Symbol descriptor) {
  uint32_t dimensions = descriptor_dimensions(descriptor);
  Symbol element = symbol_slice(descriptor, dimensions, descriptor.length);
  BasicType type = type_of_descriptor(element.bytes[0]);
  if (type == TYPE_REFERENCE)
    return vtype_object(id_of(v, descriptor_class_name(element)), dimensions);
  return dimensions ? vtype_object(type, dimensions) : vtype_of_primitive(type);
}

VerificationType vtype_of_constant(Verification *v, uint32_t index) {
  if (index == v->file->this_index)
    return v->this_type;
  Symbol name = constant_pool_symbol(v->file, index);
  return name.bytes[0] == '[' ? vtype_of_descriptor(v, name) : vtype_object(id_of(v, name), 0);
}

const Class *vtype_superclass(Verification *v, VerificationType type) {
  const Class *super = type.dimensions == 0 ? v->class->super : NULL;
  for (; super && !symbol_equals(super->name, v->names[type.id].name); super = super->super)
    v->steps_left--;
  return super;
}

static bool load(Verification *v, uint32_t id, Class **out) {
  NamedClass *named = &v->names[id];
  *out = named->class;
  TRY(*out || loader_load(v->thread, v->class->loader, named->name, out));
  named->class = *out;
  return true;
}

static bool is_assignable(Verification *v, VerificationType from, VerificationType to, bool *out) {
  *out = vtype_equals(from, to) || to.tag == ITEM_TOP || (from.tag == ITEM_NULL && to.tag == ITEM_OBJECT);
  if (*out || from.tag != ITEM_OBJECT || to.tag != ITEM_OBJECT)
    return true;
  if (from.dimensions < to.dimensions || to.id < ID_OBJECT || (from.dimensions == to.dimensions && from.id < ID_OBJECT))
    return true; // Arrays of primitives match only exactly.
  if (to.id == ID_OBJECT) {
    *out = true;
    return true;
  }
  Class *target, *source;
  TRY(load(v, to.id, &target));
  if (from.dimensions > to.dimensions) {
    *out = target == jdk_loaded_class(JDK_CLONEABLE) || target == jdk_loaded_class(JDK_SERIALIZABLE);
  } else if (class_is_interface(target)) {
    *out = true; // invokeinterface checks at run time.
  } else {
    TRY(load(v, from.id, &source));
    *out = class_is_subtype(source, target);
  }
  return true;
}

static char *describe(const Verification *v, VerificationType type) {
  static const char *const tags[] = {"top", "integer", "float", "double", "long", "null", "uninitializedThis"};
  if (type.tag == ITEM_UNINITIALIZED)
    return memory_format("uninitialized %u", type.id);
  if (type.tag != ITEM_OBJECT)
    return memory_format("%s", tags[type.tag]);
  char prefix[MAX_ARRAY_DIMENSIONS + 2] = {0};
  memset(prefix, '[', type.dimensions);
  if (type.dimensions > 0)
    prefix[type.dimensions] = type_letter(type.id < ID_OBJECT ? (BasicType)type.id : TYPE_REFERENCE);
  if (type.id < ID_OBJECT)
    return memory_format("'%s'", prefix);
  return memory_format("'%s%.*s%s'", prefix, SYMBOL_ARGS(v->names[type.id].name), type.dimensions ? ";" : "");
}

bool vtype_check_slow(Verification *v, VerificationType from, VerificationType to, const char *fault) {
  bool assignable;
  TRY(is_assignable(v, from, to, &assignable));
  if (assignable)
    return true;
  AUTO_FREE char *found = describe(v, from);
  AUTO_FREE char *wanted = describe(v, to);
  AUTO_FREE char *reason = memory_format("Type %s is not assignable to %s", found, wanted);
  return verification_fail(v, fault, reason);
}
