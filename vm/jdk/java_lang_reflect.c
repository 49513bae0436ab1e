// The natives that list a class's members, record components and parameters, and hand out raw annotations.
#include "vm/jdk/sites/accessors.h"
#include "vm/jni/entry.h"
#include "vm/runtime/classes/attributes.h"
#include "vm/runtime/classes/constant_pool.h"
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

static jobjectArray declared_members(JNIEnv *env, jclass class, JdkClass kind, bool public_only) {
  JNI_ENTER(env);
  return JNI_MAKE(list_members(t, jni_class(class), kind, public_only, out));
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

JVM_EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Class *record = jni_class(class);
  const uint8_t *list = reflection_record_attribute(record).start;
  Handle components = handle_new(&scope), component = handle_new(&scope);
  if (!list || !jdk_array_new(t, JDK_COMPONENT, read_u2(list), components))
    return NULL;
  const uint8_t *row = list + 2;
  for (int32_t i = 0; i < read_u2(list); i++, row = attribute_list_end(record->file, row + 4)) {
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

JVM_EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable) {
  JNI_ENTER(env);
  if (!reflection_check(t, jni_ref(executable)))
    return NULL;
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
  if (!reflection_check(t, jni_ref(executable)))
    return NULL;
  return return_bytes(&scope, method_attribute(reflection_method(jni_ref(executable)), TYPE_ANNOTATIONS));
}

JVM_EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject field) {
  JNI_ENTER(env);
  if (!reflection_check(t, jni_ref(field)))
    return NULL;
  return return_bytes(&scope, field_attribute(reflection_field(jni_ref(field)), TYPE_ANNOTATIONS));
}
