// The natives of java.lang.Class, but for those that list members (java_lang_reflect.c) and those that load classes.
//
// Most answers are read from the class file's attributes at the moment of asking; Java caches what it needs often.
#include "gc/base/memory.h"
#include "vm/jdk/leaves/leaf_support.h"
#include "vm/jni/entry.h"
#include "vm/runtime/classes/access.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/inner_classes.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/reflection.h"
#include "vm/runtime/throw.h"

// ---- Inner classes (JVMS 4.7.6)

static bool check_outer_agrees(Thread *t, const Class *outer, const Class *inner, bool is_member) {
  InnerClass row = inner_class_find(outer, inner);
  if (row.inner_index != 0 && (!is_member || constant_names_class(outer, row.outer_index, outer)))
    return true;
  return throw_new(t, JDK_INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s and %s disagree on InnerClasses attribute",
                   outer->binary_name, inner->binary_name);
}

OBJECT_BUILTIN(get_inner_classes) {
  Class *outer = class_in(arguments);
  const uint8_t *list = class_attribute(outer, "InnerClasses").start;
  AUTO_FREE Class **members = memory_allocate(attribute_list_length(list), sizeof *members);
  uint32_t count = 0;
  for (uint32_t i = 0; i < attribute_list_length(list); i++) {
    InnerClass row = inner_class_at(list, i);
    if (constant_names_class(outer, row.outer_index, outer))
      TRY(constant_pool_resolve_class(t, outer->file, row.inner_index, &members[count++]));
  }
  return array_of_classes(t, members, count, out);
}

// A local class has none, but is checked against its outer class too.
OBJECT_BUILTIN(get_declaring_class) {
  Class *inner = class_in(arguments), *outer;
  InnerClass row = inner_class_find(inner, inner);
  const uint8_t *enclosing = class_attribute(inner, "EnclosingMethod").start;
  bool is_member = row.outer_index != 0;
  if (row.inner_index == 0 || (!is_member && !enclosing))
    return true;
  TRY(constant_pool_resolve_class(t, inner->file, is_member ? row.outer_index : read_u2(enclosing), &outer));
  handle_set(out, is_member ? class_mirror(outer) : GC_NULL);
  return check_outer_agrees(t, outer, inner, is_member);
}

OBJECT_BUILTIN(get_simple_name) {
  const Class *inner = class_in(arguments);
  uint16_t name = inner_class_find(inner, inner).name_index;
  return name == 0 || string_of_symbol(t, constant_pool_utf8(inner->file, name), out);
}

// Returns {class, method name, method descriptor}, the last two null outside a method.
OBJECT_BUILTIN(get_enclosing_method) {
  Class *inner = class_in(arguments), *outer;
  const uint8_t *enclosing = class_attribute(inner, "EnclosingMethod").start;
  if (!enclosing)
    return true;
  TRY(constant_pool_resolve_class(t, inner->file, read_u2(enclosing), &outer) && jdk_array_new(t, JDK_OBJECT, 3, out));
  gc_store(array_references(handle_get(out)), class_mirror(outer));
  Handle text = handle_new(&scope);
  uint16_t method = read_u2(enclosing + 2);
  for (int32_t i = 0; method != 0 && i < 2; i++) {
    uint16_t index = read_u2(constant_pool_body(inner->file, method) + 2 * i);
    TRY(string_of_symbol(t, constant_pool_utf8(inner->file, index), text));
    array_set_reference(out, 1 + i, text);
  }
  return true;
}

// ---- Nests and sealed classes

BUILTIN(get_nest_host) {
  Class *host;
  TRY(access_nest_host(t, class_in(arguments), &host));
  result->ref = class_mirror(host);
  return true;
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

OBJECT_BUILTIN(get_nest_members) {
  Class *host, *its_host;
  TRY(access_nest_host(t, class_in(arguments), &host));
  const uint8_t *list = class_attribute(host, "NestMembers").start;
  AUTO_FREE Class **members = memory_allocate(1 + attribute_list_length(list), sizeof *members);
  members[0] = host;
  uint32_t claimed = 1, count = 1;
  TRY(resolve_list(t, host, list, members, &claimed));
  for (uint32_t i = 1; i < claimed; i++) {
    TRY(access_nest_host(t, members[i], &its_host));
    if (its_host == host)
      members[count++] = members[i];
  }
  return array_of_classes(t, members, count, out);
}

OBJECT_BUILTIN(get_permitted_subclasses) {
  Class *sealed = class_in(arguments);
  const uint8_t *list = class_attribute(sealed, "PermittedSubclasses").start;
  AUTO_FREE Class **permitted = memory_allocate(attribute_list_length(list), sizeof *permitted);
  uint32_t count = 0;
  return !list || (resolve_list(t, sealed, list, permitted, &count) && array_of_classes(t, permitted, count, out));
}

// ---- Names, flags and supertypes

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

OBJECT_BUILTIN(init_name) {
  TRY(string_of_symbol(t, symbol_of(class_in(arguments)->binary_name), out));
  field_set_reference(builtin_handle(arguments), JDK_CLASS_NAME, out);
  return true;
}

OBJECT_BUILTIN(get_signature) {
  const Class *class = class_in(arguments);
  return string_of_symbol(t, reflection_signature(class->file, class_attribute(class, "Signature")), out);
}

OBJECT_BUILTIN(get_interfaces) {
  return array_of_classes(t, class_in(arguments)->interfaces, class_in(arguments)->interface_count, out);
}

BUILTINS(class, "java/lang/Class", {"getDeclaredClasses0", NULL, get_inner_classes},
         {"getDeclaringClass0", NULL, get_declaring_class}, {"getSimpleBinaryName0", NULL, get_simple_name},
         {"getEnclosingMethod0", NULL, get_enclosing_method}, {"getNestHost0", NULL, get_nest_host},
         {"getNestMembers0", NULL, get_nest_members}, {"getPermittedSubclasses0", NULL, get_permitted_subclasses},
         {"initClassName", NULL, init_name}, {"getGenericSignature0", NULL, get_signature},
         {"getInterfaces0", NULL, get_interfaces});

// ---- Signers and protection domains, in the releases whose Java code does not read them itself

JVM_EXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  Handle signers = handle_of(&scope, field_get_reference(jni_handle(class), JDK_CLASS_SIGNERS));
  return JNI_MAKE(handle_is_null(signers) || object_clone(t, signers, out));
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
