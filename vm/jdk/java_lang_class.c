// The natives of java.lang.Class, but for those that list members (reflection.c) and those that load classes.
//
// Most answers are read from the class file's attributes at the moment of asking; Java caches what it needs often.
#include "gc/base/memory.h"
#include "vm/jdk/leaves/leaf_support.h"
#include "vm/jni/entry.h"
#include "vm/runtime/classes/access.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/inner_classes.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/reflection.h"
#include "vm/runtime/throw.h"

static jobjectArray return_classes(HandleScope *scope, Class *const *classes, uint32_t count) {
  Handle array = handle_new(scope);
  return jni_result(scope, array_of_classes(scope->thread, classes, count, array), array);
}

// ---- Inner classes (JVMS 4.7.6)

static bool check_outer_agrees(Thread *t, const Class *outer, const Class *inner, bool is_member) {
  InnerClass row = inner_class_find(outer, inner);
  if (row.inner_index != 0 && (!is_member || constant_names_class(outer, row.outer_index, outer)))
    return true;
  return throw_new(t, JDK_INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s and %s disagree on InnerClasses attribute",
                   outer->binary_name, inner->binary_name);
}

JVM_EXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Class *outer = jni_class(class);
  const uint8_t *list = class_attribute(outer, "InnerClasses").start;
  AUTO_FREE Class **members = memory_allocate(attribute_list_length(list), sizeof *members);
  uint32_t count = 0;
  for (uint32_t i = 0; i < attribute_list_length(list); i++) {
    InnerClass row = inner_class_at(list, i);
    if (constant_names_class(outer, row.outer_index, outer) &&
        !constant_pool_resolve_class(t, outer->file, row.inner_index, &members[count++]))
      return NULL;
  }
  return return_classes(&scope, members, count);
}

JVM_EXPORT jclass JVM_GetDeclaringClass(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Class *inner = jni_class(class), *outer;
  InnerClass row = inner_class_find(inner, inner);
  const uint8_t *enclosing = class_attribute(inner, "EnclosingMethod").start;
  bool is_member = row.outer_index != 0;
  if (row.inner_index == 0 || (!is_member && !enclosing) ||
      !constant_pool_resolve_class(t, inner->file, is_member ? row.outer_index : read_u2(enclosing), &outer) ||
      !check_outer_agrees(t, outer, inner, is_member))
    return NULL;
  return is_member ? jni_return(&scope, class_mirror(outer)) : NULL;
}

JVM_EXPORT jstring JVM_GetSimpleBinaryName(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  const Class *inner = jni_class(class);
  uint16_t name = inner_class_find(inner, inner).name_index;
  return name ? jni_return_symbol(&scope, constant_pool_utf8(inner->file, name)) : NULL;
}

// Returns {class, method name, method descriptor}, the last two null outside a method.
JVM_EXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Class *inner = jni_class(class), *outer;
  const uint8_t *enclosing = class_attribute(inner, "EnclosingMethod").start;
  Handle info = handle_new(&scope), text = handle_new(&scope);
  if (!enclosing || !constant_pool_resolve_class(t, inner->file, read_u2(enclosing), &outer) ||
      !jdk_array_new(t, JDK_OBJECT, 3, info))
    return NULL;
  gc_store(array_references(handle_get(info)), class_mirror(outer));
  uint16_t method = read_u2(enclosing + 2);
  for (int32_t i = 0; method != 0 && i < 2; i++) {
    if (!string_of_symbol(t, constant_pool_utf8(inner->file, read_u2(constant_pool_body(inner->file, method) + 2 * i)),
                          text))
      return NULL;
    array_set_reference(info, 1 + i, text);
  }
  return jni_return(&scope, handle_get(info));
}

// ---- Nests and sealed classes

JVM_EXPORT jclass JVM_GetNestHost(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Class *host;
  return access_nest_host(t, jni_class(class), &host) ? jni_return(&scope, class_mirror(host)) : NULL;
}

JVM_EXPORT jboolean JVM_AreNestMates(JNIEnv *env, jclass one, jclass other) {
  JNI_ENTER(env);
  Class *one_host, *other_host;
  return access_nest_host(t, jni_class(one), &one_host) && access_nest_host(t, jni_class(other), &other_host) &&
         one_host == other_host;
}

// Appends the classes of a list to `out`, leaving out those that cannot be resolved.
static bool resolve_list(Thread *t, Class *holder, const uint8_t *list, Class **out, uint32_t *count) {
  for (size_t i = 0; i < attribute_list_length(list); i++) {
    if (constant_pool_resolve_class(t, holder->file, read_u2(list + 2 + 2 * i), &out[*count]))
      *count += out[*count]->kind == KIND_INSTANCE;
    else if (exception_is(t, JDK_VIRTUAL_MACHINE_ERROR))
      return false;
    else
      exception_clear(t);
  }
  return true;
}

JVM_EXPORT jobjectArray JVM_GetNestMembers(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Class *host;
  if (!access_nest_host(t, jni_class(class), &host))
    return NULL;
  const uint8_t *list = class_attribute(host, "NestMembers").start;
  AUTO_FREE Class **members = memory_allocate(1 + attribute_list_length(list), sizeof *members);
  members[0] = host;
  uint32_t claimed = 1, count = 1;
  if (!resolve_list(t, host, list, members, &claimed))
    return NULL;
  for (uint32_t i = 1; i < claimed; i++) {
    Class *its_host;
    if (!access_nest_host(t, members[i], &its_host))
      return NULL;
    if (its_host == host)
      members[count++] = members[i];
  }
  return return_classes(&scope, members, count);
}

JVM_EXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Class *sealed = jni_class(class);
  const uint8_t *list = class_attribute(sealed, "PermittedSubclasses").start;
  AUTO_FREE Class **permitted = memory_allocate(attribute_list_length(list), sizeof *permitted);
  uint32_t count = 0;
  return list && resolve_list(t, sealed, list, permitted, &count) ? return_classes(&scope, permitted, count) : NULL;
}

// ---- Names, flags and supertypes

static Class *class_in(const Slot *arguments) { return class_from_mirror(arguments[0].ref); }

PURE_LEAF(is_interface, i, class_is_interface(class_in(arguments)))
PURE_LEAF(is_array, i, class_is_array(class_in(arguments)))
PURE_LEAF(is_primitive, i, class_is_primitive(class_in(arguments)))
PURE_LEAF(is_hidden, i, class_in(arguments)->hidden)
PURE_LEAF(is_record, i, reflection_record_attribute(class_in(arguments)).start != NULL)
PURE_LEAF(get_modifiers, i, class_modifiers(class_in(arguments)))
PURE_LEAF(is_instance, i, object_is_instance(arguments[1].ref, class_in(arguments)))

LEAF(get_access_flags) {
  TRY(arguments[0].ref != GC_NULL);
  result->i =
      class_in(arguments)->kind == KIND_INSTANCE ? class_in(arguments)->flags : class_modifiers(class_in(arguments));
  return true;
}

LEAF(cast) {
  result->ref = arguments[1].ref;
  return result->ref == GC_NULL || object_is_instance(result->ref, class_in(arguments));
}

LEAF(is_assignable_from) {
  TRY(arguments[1].ref != GC_NULL);
  result->i = class_is_subtype(class_in(arguments + 1), class_in(arguments));
  return true;
}

LEAF(get_superclass) {
  const Class *class = class_in(arguments);
  result->ref = class->super && !class_is_interface(class) ? class_mirror(class->super) : GC_NULL;
  return true;
}

LEAVES(kind, RELEASES(17, 21), "java/lang/Class", {"isInterface", NULL, is_interface}, {"isArray", NULL, is_array},
       {"isPrimitive", NULL, is_primitive}, {"getModifiers", NULL, get_modifiers});
LEAVES(flags, RELEASES(21, 25), "java/lang/Class", {"getClassAccessFlagsRaw0", NULL, get_access_flags});
LEAVES(class, RELEASES(17, 25), "java/lang/Class", {"isHidden", NULL, is_hidden}, {"isRecord0", NULL, is_record},
       {"isInstance", NULL, is_instance}, {"cast", NULL, cast}, {"isAssignableFrom", NULL, is_assignable_from},
       {"getSuperclass", NULL, get_superclass});
LEAVES(reflection, RELEASES(17, 25), "jdk/internal/reflect/Reflection",
       {"getClassAccessFlags", NULL, get_access_flags});

JVM_EXPORT jstring JVM_InitClassName(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  if (!field_set_symbol(t, jni_handle(class), JDK_CLASS_NAME, symbol_of(jni_class(class)->binary_name)))
    return NULL;
  return jni_return(&scope, field_get_reference(jni_handle(class), JDK_CLASS_NAME));
}

JVM_EXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass mirror) {
  JNI_ENTER(env);
  const Class *class = jni_class(mirror);
  return jni_return_symbol(&scope, reflection_signature(class->file, class_attribute(class, "Signature")));
}

JVM_EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass mirror) {
  JNI_ENTER(env);
  const Class *class = jni_class(mirror);
  return return_classes(&scope, class->interfaces, class->interface_count);
}

// ---- Signers and protection domains, in the releases whose Java code does not read them itself

JVM_EXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Handle signers = handle_of(&scope, field_get_reference(jni_handle(class), JDK_CLASS_SIGNERS));
  Handle copy = handle_new(&scope);
  return handle_is_null(signers) ? NULL : jni_result(&scope, object_clone(t, signers, copy), copy);
}

JVM_EXPORT void JVM_SetClassSigners(JNIEnv *env, jclass class, jobjectArray signers) {
  JNI_ENTER(env);
  if (jni_class(class)->kind == KIND_INSTANCE)
    field_set_reference(jni_handle(class), JDK_CLASS_SIGNERS, jni_handle(signers));
}

JVM_EXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  if (!class) {
    throw_null_pointer(t);
    return NULL;
  }
  Handle element = handle_of(&scope, class_mirror(class_element(jni_class(class))));
  return jni_return(&scope, field_get_reference(element, JDK_CLASS_PROTECTION_DOMAIN));
}
