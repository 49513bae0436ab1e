// Makes the objects of java.lang.reflect, and serves the natives that list them.
//
// The objects are filled in field by field, with no constructor run. Each holds its class and a `slot`, the member's
// index in that class, which leads back to the VM's own structure. Annotations go to Java as the raw attribute.
#include "vm/jdk/reflection.h"

#include "gc/base/memory.h"
#include "vm/classfile/attributes.h"
#include "vm/classfile/descriptor.h"
#include "vm/jdk/java_objects.h"
#include "vm/jni/entry.h"
#include "vm/runtime/constant_pool.h"
#include "vm/runtime/loader.h"
#include "vm/runtime/throw.h"

#define ANNOTATIONS "RuntimeVisibleAnnotations"
#define TYPE_ANNOTATIONS "RuntimeVisibleTypeAnnotations"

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

Symbol reflection_signature(const Class *class, Bytes attribute) {
  return attribute.start ? constant_pool_utf8(class, read_u2(attribute.start)) : (Symbol){0};
}

static bool set_type(Thread *t, Handle object, JdkField field, const Class *holder, Symbol descriptor) {
  Class *type;
  TRY(loader_load_descriptor(t, holder->loader, descriptor, &type));
  field_set_class(object, field, type);
  return true;
}

static bool exception_types_new(Thread *t, const Method *method, Handle out) {
  const uint8_t *list = method_attribute(method, "Exceptions").start;
  size_t count = list ? read_u2(list) : 0;
  TRY(jdk_array_new(t, JDK_CLASS, (int32_t)count, out));
  for (size_t i = 0; i < count; i++) {
    Class *type;
    TRY(loader_load(t, method->holder->loader, constant_pool_symbol(method->holder, read_u2(list + 2 + 2 * i)), &type));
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
  field_set_int(out, layout->modifiers, reflection_method_modifiers(method));

  Handle types = handle_new(&scope);
  TRY(array_of_parameter_types(t, holder->loader, method_descriptor(method), types));
  field_set_reference(out, layout->parameter_types, types);
  TRY(exception_types_new(t, method, types));
  field_set_reference(out, layout->exception_types, types);

  TRY(field_set_symbol(t, out, layout->signature, reflection_signature(holder, method_attribute(method, "Signature"))));
  TRY(field_set_bytes(t, out, layout->annotations, method_attribute(method, ANNOTATIONS)));
  TRY(field_set_bytes(t, out, layout->parameter_annotations,
                      method_attribute(method, "RuntimeVisibleParameterAnnotations")));
  if (layout == &constructor_layout)
    return true;
  TRY(field_set_symbol(t, out, JDK_METHOD_NAME, method_name(method)));
  TRY(set_type(t, out, JDK_METHOD_RETURN_TYPE, holder, descriptor_shape(method_descriptor(method)).result));
  return field_set_bytes(t, out, JDK_METHOD_ANNOTATION_DEFAULT, method_attribute(method, "AnnotationDefault"));
}

bool reflection_field_new(Thread *t, Field *field, Handle out) {
  Class *holder = field->holder;
  TRY(jdk_object_new(t, JDK_REFLECT_FIELD, out));
  field_set_class(out, JDK_FIELD_CLASS, holder);
  field_set_int(out, JDK_FIELD_SLOT, (int32_t)(field - holder->fields));
  field_set_int(out, JDK_FIELD_MODIFIERS, reflection_field_modifiers(field));
  field_set_boolean(out, JDK_FIELD_TRUSTED_FINAL, reflection_is_trusted_final(field));
  TRY(field_set_symbol(t, out, JDK_FIELD_NAME, field_name(field)));
  TRY(set_type(t, out, JDK_FIELD_TYPE, holder, field_descriptor(field)));
  TRY(field_set_symbol(t, out, JDK_FIELD_SIGNATURE, reflection_signature(holder, field_attribute(field, "Signature"))));
  return field_set_bytes(t, out, JDK_FIELD_ANNOTATIONS, field_attribute(field, ANNOTATIONS));
}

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
    array_set_reference(out, count++, member);
  }
  return true;
}

static jobjectArray declared_members(JNIEnv *env, jclass class, JdkClass kind, bool public_only) {
  JNI_ENTER(env);
  Handle members = handle_new(&scope);
  return jni_result(&scope, list_members(t, jni_class(class), kind, public_only, members), members);
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass class, jboolean public_only) {
  return declared_members(env, class, JDK_REFLECT_FIELD, public_only);
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass class, jboolean public_only) {
  return declared_members(env, class, JDK_METHOD, public_only);
}

JVM_EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass class, jboolean public_only) {
  return declared_members(env, class, JDK_CONSTRUCTOR, public_only);
}

// ---- Record components (JVMS 4.7.30)

static bool component_new(Thread *t, Class *record, const uint8_t *row, Handle out) {
  HANDLE_SCOPE(scope, t);
  Symbol name = constant_pool_utf8(record, read_u2(row)), descriptor = constant_pool_utf8(record, read_u2(row + 2));
  TRY(jdk_object_new(t, JDK_COMPONENT, out));
  field_set_class(out, JDK_COMPONENT_CLASS, record);
  TRY(field_set_symbol(t, out, JDK_COMPONENT_NAME, name));
  TRY(set_type(t, out, JDK_COMPONENT_TYPE, record, descriptor));

  AUTO_FREE char *accessor_descriptor = memory_format("()%.*s", SYMBOL_ARGS(descriptor));
  Method *accessor = class_find_method(record, name, symbol_of(accessor_descriptor));
  if (accessor) {
    Handle method = handle_new(&scope);
    TRY(reflection_method_new(t, accessor, method));
    field_set_reference(out, JDK_COMPONENT_ACCESSOR, method);
  }
  const uint8_t *attributes = row + 4;
  Symbol signature = reflection_signature(record, attribute_find(record, attributes, "Signature"));
  TRY(field_set_symbol(t, out, JDK_COMPONENT_SIGNATURE, signature));
  TRY(field_set_bytes(t, out, JDK_COMPONENT_ANNOTATIONS, attribute_find(record, attributes, ANNOTATIONS)));
  return field_set_bytes(t, out, JDK_COMPONENT_TYPE_ANNOTATIONS, attribute_find(record, attributes, TYPE_ANNOTATIONS));
}

static const uint8_t *next_component(const Class *record, const uint8_t *row) {
  AttributeWalker attributes = attribute_walker_start(record, row + 4);
  while (attribute_walker_next(&attributes))
    continue;
  return attributes.next;
}

JVM_EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Class *record = jni_class(class);
  const uint8_t *list = reflection_record_attribute(record).start;
  Handle components = handle_new(&scope), component = handle_new(&scope);
  if (!list || !jdk_array_new(t, JDK_COMPONENT, read_u2(list), components))
    return NULL;
  const uint8_t *row = list + 2;
  for (int32_t i = 0; i < read_u2(list); i++, row = next_component(record, row)) {
    if (!component_new(t, record, row, component))
      return NULL;
    array_set_reference(components, i, component);
  }
  return jni_return(&scope, handle_get(components));
}

// ---- Parameters (JVMS 4.7.24) and annotations

static bool parameter_new(Thread *t, Handle executable, int32_t index, const uint8_t *row, Handle out) {
  const Class *holder = reflection_method(handle_get(executable))->holder;
  uint16_t name = read_u2(row);
  if (name != 0 && constant_pool_tag(holder, name) != CONSTANT_UTF8)
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION,
                     name < holder->constant_count ? "Wrong type at constant pool index"
                                                   : "Constant pool index out of bounds");
  TRY(jdk_object_new(t, JDK_PARAMETER, out));
  field_set_int(out, JDK_PARAMETER_MODIFIERS, read_u2(row + 2));
  field_set_int(out, JDK_PARAMETER_INDEX, index);
  field_set_reference(out, JDK_PARAMETER_EXECUTABLE, executable);
  return name == 0 || field_set_symbol(t, out, JDK_PARAMETER_NAME, constant_pool_utf8(holder, name));
}

JVM_EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable) {
  JNI_ENTER(env);
  const uint8_t *list = method_attribute(reflection_method(jni_ref(executable)), "MethodParameters").start;
  Handle parameters = handle_new(&scope), parameter = handle_new(&scope);
  if (!list || !jdk_array_new(t, JDK_PARAMETER, list[0], parameters))
    return NULL;
  for (int32_t i = 0; i < list[0]; i++) {
    if (!parameter_new(t, jni_handle(executable), i, list + 1 + 4 * i, parameter))
      return NULL;
    array_set_reference(parameters, i, parameter);
  }
  return jni_return(&scope, handle_get(parameters));
}

static jbyteArray return_bytes(HandleScope *scope, Bytes bytes) {
  Handle array = handle_new(scope);
  return jni_result(scope, array_of_bytes(scope->thread, bytes, array), array);
}

JVM_EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  return return_bytes(&scope, class_attribute(jni_class(class), ANNOTATIONS));
}

JVM_EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  return return_bytes(&scope, class_attribute(jni_class(class), TYPE_ANNOTATIONS));
}

JVM_EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject executable) {
  JNI_ENTER(env);
  return return_bytes(&scope, method_attribute(reflection_method(jni_ref(executable)), TYPE_ANNOTATIONS));
}

JVM_EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject field) {
  JNI_ENTER(env);
  return return_bytes(&scope, field_attribute(reflection_field(jni_ref(field)), TYPE_ANNOTATIONS));
}
