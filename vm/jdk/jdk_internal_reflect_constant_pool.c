// The natives of jdk.internal.reflect.ConstantPool, through which Java reads the constants that annotations name.
//
// The object's one field holds the mirror of the class, or null if no constructor has run. Each function receives the
// object and then that mirror.
#include "vm/jni/entry.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/revision.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/reflection.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"

// Sets of tags.
#define TAG(name) (1U << CONSTANT_##name)
#define METHOD_TAGS (TAG(METHODREF) | TAG(INTERFACE_METHODREF))
#define MEMBER_TAGS (TAG(FIELDREF) | METHOD_TAGS)

static bool check_entry(Thread *t, const Class *class, int32_t index, uint32_t tags) {
  if (!class)
    return throw_null_pointer(t);
  if (index <= 0 || index >= revision_pool(class, index)->constant_count)
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Constant pool index out of bounds");
  return (tags >> constant_pool_tag(revision_pool(class, index), index) & 1) ||
         throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Wrong type at constant pool index");
}

// Defines JVM_ConstantPoolGetNAME, which gives `answer` for an entry that has one of the tags.
#define ENTRY_READER(Type, name, tags, answer) \
  JVM_EXPORT Type JVM_ConstantPoolGet##name(JNIEnv *env, jobject, jclass mirror, jint index) { \
    JNI_ENTER(env); \
    Class *class = mirror ? jni_class(mirror) : NULL; \
    return check_entry(t, class, index, tags) ? (answer) : 0; \
  }

static jobjectArray texts(HandleScope *scope, const Symbol *symbols, uint32_t count) {
  Handle array = handle_new(scope);
  return jni_result(scope, array_of_symbols(scope->thread, symbols, count, array), array);
}

static jobjectArray member_texts(HandleScope *scope, const Class *class, int32_t index) {
  MemberRef member = constant_pool_member(revision_pool(class, index), index);
  return texts(scope,
               (Symbol[]){constant_pool_symbol(&class->first_file, member.class_index), member.name, member.descriptor},
               3);
}

static jobjectArray name_and_type_texts(HandleScope *scope, const Class *class, int32_t index) {
  const uint8_t *body = constant_pool_body(revision_pool(class, index), index);
  Symbol both[] = {constant_pool_utf8(&class->first_file, read_u2(body)),
                   constant_pool_utf8(&class->first_file, read_u2(body + 2))};
  return texts(scope, both, 2);
}

// NULL if it is not loaded and `load` is false, or if an exception is pending.
static Class *class_entry(Thread *t, Class *class, uint32_t index, bool load) {
  Class *named = NULL;
  if (!load && !loader_find_loaded(class->loader, constant_pool_symbol(revision_pool(class, index), index)))
    return constant_pool_peek_class(revision_pool(class, index), index);
  return constant_pool_resolve_class(t, revision_pool(class, index), index, &named) ? named : NULL;
}

static jclass mirror_entry(HandleScope *scope, Class *class, int32_t index, bool load) {
  Class *named = class_entry(scope->thread, class, index, load);
  return named ? jni_return(scope, class_mirror(named)) : NULL;
}

static jobject member_entry(HandleScope *scope, Class *class, int32_t index, bool load) {
  Thread *t = scope->thread;
  MemberRef member = constant_pool_member(revision_pool(class, index), index);
  Class *holder = class_entry(t, class, member.class_index, load);
  if (!holder)
    return NULL;
  Handle out = handle_new(scope);
  bool made;
  if (constant_pool_tag(revision_pool(class, index), index) == CONSTANT_FIELDREF) {
    Field *field = class_find_field(holder, member.name, member.descriptor);
    made = field ? reflection_field_new(t, field, out)
                 : throw_new(t, JDK_NO_SUCH_FIELD_ERROR, "%.*s", SYMBOL_ARGS(member.name));
  } else {
    Method *method = class_find_method(holder, member.name, member.descriptor);
    made = method ? reflection_method_new(t, method, out)
                  : throw_new(t, JDK_NO_SUCH_METHOD_ERROR, "%.*s", SYMBOL_ARGS(member.name));
  }
  return jni_result(scope, made, out);
}

ENTRY_READER(jbyte, TagAt, UINT32_MAX, (jbyte)constant_pool_tag(revision_pool(class, index), index))
ENTRY_READER(jint, IntAt, TAG(INTEGER), constant_pool_number(revision_pool(class, index), index).i)
ENTRY_READER(jlong, LongAt, TAG(LONG), constant_pool_number(revision_pool(class, index), index).j)
ENTRY_READER(jfloat, FloatAt, TAG(FLOAT), constant_pool_number(revision_pool(class, index), index).f)
ENTRY_READER(jdouble, DoubleAt, TAG(DOUBLE), constant_pool_number(revision_pool(class, index), index).d)
ENTRY_READER(jstring, StringAt, TAG(STRING),
             jni_return_symbol(&scope, constant_pool_symbol(revision_pool(class, index), index)))
ENTRY_READER(jstring, UTF8At, TAG(UTF8),
             jni_return_symbol(&scope, constant_pool_utf8(revision_pool(class, index), index)))
ENTRY_READER(jclass, ClassAt, TAG(CLASS), mirror_entry(&scope, class, index, true))
ENTRY_READER(jclass, ClassAtIfLoaded, TAG(CLASS), mirror_entry(&scope, class, index, false))
ENTRY_READER(jobject, MethodAt, METHOD_TAGS, member_entry(&scope, class, index, true))
ENTRY_READER(jobject, MethodAtIfLoaded, METHOD_TAGS, member_entry(&scope, class, index, false))
ENTRY_READER(jobject, FieldAt, TAG(FIELDREF), member_entry(&scope, class, index, true))
ENTRY_READER(jobject, FieldAtIfLoaded, TAG(FIELDREF), member_entry(&scope, class, index, false))
ENTRY_READER(jobjectArray, MemberRefInfoAt, MEMBER_TAGS, member_texts(&scope, class, index))
ENTRY_READER(jint, ClassRefIndexAt, MEMBER_TAGS, constant_pool_member(revision_pool(class, index), index).class_index)
ENTRY_READER(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | TAG(INVOKE_DYNAMIC),
             read_u2(constant_pool_body(revision_pool(class, index), index) + 2))
ENTRY_READER(jobjectArray, NameAndTypeRefInfoAt, TAG(NAME_AND_TYPE), name_and_type_texts(&scope, class, index))

JVM_EXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, jobject, jclass mirror) {
  JNI_ENTER(env);
  return mirror ? revision_pool(jni_class(mirror), UINT16_MAX)->constant_count : throw_null_pointer(t);
}

JVM_EXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass mirror) {
  JNI_ENTER(env);
  Handle pool = handle_new(&scope);
  if (jni_class(mirror)->kind != KIND_INSTANCE || !jdk_object_new(t, JDK_CONSTANT_POOL, pool))
    return NULL;
  field_set_reference(pool, JDK_CONSTANT_POOL_CLASS, jni_handle(mirror));
  return jni_return(&scope, handle_get(pool));
}
