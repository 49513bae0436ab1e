// Makes the objects of java.lang.reflect.
//
// The objects are filled in field by field, with no constructor run. Each holds its class and a `slot`, the member's
// index in that class, which leads back to the VM's own structure. Annotations go to Java as the raw attribute.
#include "vm/runtime/library/reflection.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"

// What Method and Constructor have in common, though each declares it for itself.
typedef struct {
  JdkClass class;
  JdkField holder, slot, parameter_types, exception_types, modifiers, signature, annotations, parameter_annotations;
} ExecutableLayout;

#define EXECUTABLE_LAYOUT(id) \
  { \
    id, id##_CLASS, id##_SLOT, id##_PARAMETER_TYPES, id##_EXCEPTION_TYPES, id##_MODIFIERS, id##_SIGNATURE, \
        id##_ANNOTATIONS, id##_PARAMETER_ANNOTATIONS \
  }

static const ExecutableLayout method_layout = EXECUTABLE_LAYOUT(JDK_METHOD);
static const ExecutableLayout constructor_layout = EXECUTABLE_LAYOUT(JDK_CONSTRUCTOR);

static const ExecutableLayout *layout_of(GcRef executable) {
  return class_of(executable) == jdk_loaded_class(JDK_METHOD) ? &method_layout : &constructor_layout;
}

bool reflection_check(Thread *t, GcRef member) {
  JdkField holder =
      class_of(member) == jdk_loaded_class(JDK_REFLECT_FIELD) ? JDK_FIELD_CLASS : layout_of(member)->holder;
  return field_get_reference((Handle){&member}, holder) != GC_NULL || throw_null_pointer(t);
}

Method *reflection_method(GcRef executable) {
  const ExecutableLayout *layout = layout_of(executable);
  Handle object = {&executable};
  return &field_get_class(object, layout->holder)->methods[field_get_int(object, layout->slot)];
}

Field *reflection_field(GcRef field) {
  Handle object = {&field};
  return &field_get_class(object, JDK_FIELD_CLASS)->fields[field_get_int(object, JDK_FIELD_SLOT)];
}

GcRef reflection_parameter_types(GcRef executable) {
  return field_get_reference((Handle){&executable}, layout_of(executable)->parameter_types);
}

Bytes reflection_record_attribute(const Class *class) {
  bool may_be_record = class->super && class->super == jdk_loaded_class(JDK_RECORD);
  return may_be_record ? class_attribute(class, "Record") : (Bytes){0};
}

bool reflection_is_trusted_final(const Field *field) {
  return (field->flags & ACC_FINAL) &&
         ((field->flags & ACC_STATIC) || field->holder->hidden || reflection_record_attribute(field->holder).start);
}

Symbol reflection_signature(const ClassFile *file, Bytes attribute) {
  return attribute.start ? constant_pool_utf8(file, read_u2(attribute.start)) : (Symbol){0};
}

static bool exception_types_new(Thread *t, const Method *method, Handle out) {
  const ClassFile *file = method->file;
  const uint8_t *list = method_attribute(method, "Exceptions").start;
  size_t count = list ? read_u2(list) : 0;
  TRY(jdk_array_new(t, JDK_CLASS, (int32_t)count, out));
  for (size_t i = 0; i < count; i++) {
    Class *type;
    TRY(loader_load(t, method->holder->loader, constant_pool_symbol(file, read_u2(list + 2 + 2 * i)), &type));
    gc_store(array_references(handle_get(out)) + i, class_mirror(type));
  }
  return true;
}

bool reflection_method_new(Thread *t, Method *method, Handle out) {
  HANDLE_SCOPE(scope, t);
  Class *holder = method->holder;
  const ExecutableLayout *layout = method->traits & METHOD_CONSTRUCTOR ? &constructor_layout : &method_layout;
  TRY(jdk_object_new(t, layout->class, out));
  field_set_class(out, layout->holder, holder);
  field_set_int(out, layout->slot, (int32_t)(method - holder->methods));
  field_set_int(out, layout->modifiers, method->flags);

  Handle types = handle_new(&scope);
  TRY(array_of_parameter_types(t, holder->loader, method_descriptor(method), types));
  field_set_reference(out, layout->parameter_types, types);
  TRY(exception_types_new(t, method, types));
  field_set_reference(out, layout->exception_types, types);

  TRY(field_set_symbol(t, out, layout->signature,
                       reflection_signature(holder->file, method_attribute(method, "Signature"))));
  TRY(field_set_bytes(t, out, layout->annotations, method_attribute(method, ANNOTATIONS)));
  TRY(field_set_bytes(t, out, layout->parameter_annotations,
                      method_attribute(method, "RuntimeVisibleParameterAnnotations")));
  if (layout == &constructor_layout)
    return true;
  TRY(field_set_symbol(t, out, JDK_METHOD_NAME, method_name(method)));
  TRY(field_set_type(t, out, JDK_METHOD_RETURN_TYPE, holder, descriptor_shape(method_descriptor(method)).result));
  return field_set_bytes(t, out, JDK_METHOD_ANNOTATION_DEFAULT, method_attribute(method, "AnnotationDefault"));
}

bool reflection_field_new(Thread *t, Field *field, Handle out) {
  Class *holder = field->holder;
  TRY(jdk_object_new(t, JDK_REFLECT_FIELD, out));
  field_set_class(out, JDK_FIELD_CLASS, holder);
  field_set_int(out, JDK_FIELD_SLOT, (int32_t)(field - holder->fields));
  field_set_int(out, JDK_FIELD_MODIFIERS, field->flags);
  field_set_boolean(out, JDK_FIELD_TRUSTED_FINAL, reflection_is_trusted_final(field));
  TRY(field_set_symbol(t, out, JDK_FIELD_NAME, field_name(field)));
  TRY(field_set_type(t, out, JDK_FIELD_TYPE, holder, field_descriptor(field)));
  TRY(field_set_symbol(t, out, JDK_FIELD_SIGNATURE,
                       reflection_signature(holder->file, field_attribute(field, "Signature"))));
  return field_set_bytes(t, out, JDK_FIELD_ANNOTATIONS, field_attribute(field, ANNOTATIONS));
}

bool reflection_only_carries_a_call(const Method *method) {
  const Class *accessor = jdk_loaded_class(JDK_METHOD_ACCESSOR);
  return (method->traits & (METHOD_LAMBDA_FORM | METHOD_SIGNATURE_POLYMORPHIC)) ||
         (accessor && class_is_subtype(method->holder, accessor)) ||
         (method->holder == jdk_loaded_class(JDK_METHOD) && symbol_is(method_name(method), "invoke"));
}
