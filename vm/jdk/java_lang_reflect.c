// The natives that list a class's members, record components and parameters, and hand out raw annotations.
#include "vm/jdk/sites/accessors.h"
#include "vm/runtime/classes/attributes.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/reflection.h"
#include "vm/runtime/throw.h"

// ---- The members of a class

// Whether member `index` belongs in a list of Fields, Methods or Constructors.
static bool is_listed(const Class *class, JdkClass kind, uint32_t index, bool public_only) {
  if (kind == JDK_REFLECT_FIELD)
    return !public_only || (class->fields[index].flags & ACC_PUBLIC);
  const Method *method = &class->methods[index];
  uint32_t special = method->traits & (METHOD_CONSTRUCTOR | METHOD_CLASS_INITIALIZER);
  return special == (kind == JDK_CONSTRUCTOR ? METHOD_CONSTRUCTOR : 0) &&
         (!public_only || (method->flags & ACC_PUBLIC)) && !symbol_is(method_name(method), UNLISTED_METHOD_NAME);
}

static bool list_members(Thread *t, Class *class, JdkClass kind, bool public_only, Handle out) {
  HANDLE_SCOPE(scope, t);
  if (class->kind == KIND_INSTANCE)
    TRY(class_link(t, class));
  uint32_t declared = kind == JDK_REFLECT_FIELD ? class->field_count : class->method_count;
  int32_t count = 0;
  for (uint32_t i = 0; i < declared; i++)
    count += is_listed(class, kind, i, public_only);
  TRY(jdk_array_new(t, kind, count, out));

  Handle member = handle_new(&scope);
  count = 0;
  for (uint32_t i = 0; i < declared; i++) {
    if (!is_listed(class, kind, i, public_only))
      continue;
    TRY(kind == JDK_REFLECT_FIELD ? reflection_field_new(t, &class->fields[i], member)
                                  : reflection_method_new(t, &class->methods[i], member));
    TRY(accessor_install(t, member));
    array_set_reference(out, count++, member);
  }
  return true;
}

OBJECT_BUILTIN(get_fields) { return list_members(t, class_in(arguments), JDK_REFLECT_FIELD, arguments[1].i, out); }
OBJECT_BUILTIN(get_methods) { return list_members(t, class_in(arguments), JDK_METHOD, arguments[1].i, out); }
OBJECT_BUILTIN(get_constructors) { return list_members(t, class_in(arguments), JDK_CONSTRUCTOR, arguments[1].i, out); }

// ---- Record components (JVMS 4.7.30)

static bool component_new(Thread *t, Class *record, const uint8_t *row, Handle out) {
  HANDLE_SCOPE(scope, t);
  Symbol name = constant_pool_utf8(record->file, read_u2(row)),
         descriptor = constant_pool_utf8(record->file, read_u2(row + 2));
  TRY(jdk_object_new(t, JDK_COMPONENT, out));
  field_set_class(out, JDK_COMPONENT_CLASS, record);
  TRY(field_set_symbol(t, out, JDK_COMPONENT_NAME, name));
  TRY(field_set_type(t, out, JDK_COMPONENT_TYPE, record, descriptor));

  AUTO_FREE char *accessor_descriptor = memory_format("()%.*s", SYMBOL_ARGS(descriptor));
  Method *accessor = class_find_method(record, name, symbol_of(accessor_descriptor));
  if (accessor) {
    Handle method = handle_new(&scope);
    TRY(reflection_method_new(t, accessor, method) && accessor_install(t, method));
    field_set_reference(out, JDK_COMPONENT_ACCESSOR, method);
  }
  const uint8_t *attributes = row + 4;
  Symbol signature = reflection_signature(record->file, attribute_find(record->file, attributes, "Signature"));
  TRY(field_set_symbol(t, out, JDK_COMPONENT_SIGNATURE, signature));
  TRY(field_set_bytes(t, out, JDK_COMPONENT_ANNOTATIONS, attribute_find(record->file, attributes, ANNOTATIONS)));
  return field_set_bytes(t, out, JDK_COMPONENT_TYPE_ANNOTATIONS,
                         attribute_find(record->file, attributes, TYPE_ANNOTATIONS));
}

OBJECT_BUILTIN(get_components) {
  Class *record = class_in(arguments);
  const uint8_t *list = reflection_record_attribute(record).start;
  if (!list)
    return true;
  TRY(jdk_array_new(t, JDK_COMPONENT, read_u2(list), out));
  Handle component = handle_new(&scope);
  const uint8_t *row = list + 2;
  for (int32_t i = 0; i < read_u2(list); i++, row = attribute_list_end(record->file, row + 4)) {
    TRY(component_new(t, record, row, component));
    array_set_reference(out, i, component);
  }
  return true;
}

// ---- Parameters (JVMS 4.7.24) and annotations

static bool parameter_new(Thread *t, Handle executable, int32_t index, const uint8_t *row, Handle out) {
  const Class *holder = reflection_method(handle_get(executable))->holder;
  uint16_t name = read_u2(row);
  if (name != 0 && constant_pool_tag(holder->file, name) != CONSTANT_UTF8)
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION,
                     name < holder->file->constant_count ? "Wrong type at constant pool index"
                                                         : "Constant pool index out of bounds");
  TRY(jdk_object_new(t, JDK_PARAMETER, out));
  field_set_int(out, JDK_PARAMETER_MODIFIERS, read_u2(row + 2));
  field_set_int(out, JDK_PARAMETER_INDEX, index);
  field_set_reference(out, JDK_PARAMETER_EXECUTABLE, executable);
  return name == 0 || field_set_symbol(t, out, JDK_PARAMETER_NAME, constant_pool_utf8(holder->file, name));
}

OBJECT_BUILTIN(get_parameters) {
  TRY(reflection_check(t, arguments[0].ref));
  const uint8_t *list = method_attribute(reflection_method(arguments[0].ref), "MethodParameters").start;
  TRY(!list || jdk_array_new(t, JDK_PARAMETER, list[0], out));
  Handle parameter = handle_new(&scope);
  for (int32_t i = 0; list && i < list[0]; i++) {
    TRY(parameter_new(t, builtin_handle(arguments), i, list + 1 + 4 * i, parameter));
    array_set_reference(out, i, parameter);
  }
  return true;
}

OBJECT_BUILTIN(annotations) { return array_of_bytes(t, class_attribute(class_in(arguments), ANNOTATIONS), out); }

OBJECT_BUILTIN(class_type_annotations) {
  return array_of_bytes(t, class_attribute(class_in(arguments), TYPE_ANNOTATIONS), out);
}

OBJECT_BUILTIN(method_type_annotations) {
  TRY(reflection_check(t, arguments[0].ref));
  return array_of_bytes(t, method_attribute(reflection_method(arguments[0].ref), TYPE_ANNOTATIONS), out);
}

OBJECT_BUILTIN(field_type_annotations) {
  TRY(reflection_check(t, arguments[0].ref));
  return array_of_bytes(t, field_attribute(reflection_field(arguments[0].ref), TYPE_ANNOTATIONS), out);
}

BUILTINS(class, "java/lang/Class", {"getDeclaredFields0", NULL, get_fields}, {"getDeclaredMethods0", NULL, get_methods},
         {"getDeclaredConstructors0", NULL, get_constructors}, {"getRecordComponents0", NULL, get_components},
         {"getRawAnnotations", NULL, annotations}, {"getRawTypeAnnotations", NULL, class_type_annotations});
BUILTINS(executable, "java/lang/reflect/Executable", {"getParameters0", NULL, get_parameters},
         {"getTypeAnnotationBytes0", NULL, method_type_annotations});
BUILTINS(field, "java/lang/reflect/Field", {"getTypeAnnotationBytes0", NULL, field_type_annotations});
