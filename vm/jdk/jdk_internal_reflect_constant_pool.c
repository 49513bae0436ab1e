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

// `pool` is NULL if there is no class.
static bool check_entry(Thread *t, const ClassFile *pool, int32_t index, uint32_t tags) {
  if (!pool)
    return throw_null_pointer(t);
  if (index <= 0 || index >= pool->constant_count)
    return throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Constant pool index out of bounds");
  return (tags >> constant_pool_tag(pool, index) & 1) ||
         throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Wrong type at constant pool index");
}

// Defines JVM_ConstantPoolGetNAME, which gives `answer` for an entry that has one of the tags. Agents add only texts
// and numbers, so for any other entry `pool` is the class's first file.
#define ENTRY_READER(Type, name, tags, answer) \
  JVM_EXPORT Type JVM_ConstantPoolGet##name(JNIEnv *env, jobject, jclass mirror, jint index) { \
    JNI_ENTER(env); \
    ClassFile *pool = mirror ? revision_pool(jni_class(mirror), index) : NULL; \
    return check_entry(t, pool, index, tags) ? (answer) : 0; \
  }

// The same for an object, which `call` stores in `out`.
#define OBJECT_READER(name, tags, call) ENTRY_READER(jobject, name, tags, JNI_MAKE(call))

static bool member_texts(Thread *t, const ClassFile *pool, int32_t index, Handle out) {
  MemberRef member = constant_pool_member(pool, index);
  Symbol texts[] = {constant_pool_symbol(pool, member.class_index), member.name, member.descriptor};
  return array_of_symbols(t, texts, 3, out);
}

static bool name_and_type_texts(Thread *t, const ClassFile *pool, int32_t index, Handle out) {
  const uint8_t *body = constant_pool_body(pool, index);
  Symbol texts[] = {constant_pool_utf8(pool, read_u2(body)), constant_pool_utf8(pool, read_u2(body + 2))};
  return array_of_symbols(t, texts, 2, out);
}

// These two give null if the class is not loaded and `load` is false.
static bool class_entry(Thread *t, ClassFile *pool, uint32_t index, bool load, Handle out) {
  Class *class = constant_pool_peek_class(pool, index);
  if (load || loader_find_loaded(pool->class->loader, constant_pool_symbol(pool, index)))
    TRY(constant_pool_resolve_class(t, pool, index, &class));
  handle_set(out, class ? class_mirror(class) : GC_NULL);
  return true;
}

static bool member_entry(Thread *t, ClassFile *pool, int32_t index, bool load, Handle out) {
  MemberRef member = constant_pool_member(pool, index);
  TRY(class_entry(t, pool, member.class_index, load, out));
  if (handle_is_null(out))
    return true;
  const Class *holder = class_from_mirror(handle_get(out));
  if (constant_pool_tag(pool, index) == CONSTANT_FIELDREF) {
    Field *field = class_find_field(holder, member.name, member.descriptor);
    return field ? reflection_field_new(t, field, out)
                 : throw_new(t, JDK_NO_SUCH_FIELD_ERROR, "%.*s", SYMBOL_ARGS(member.name));
  }
  Method *method = class_find_method(holder, member.name, member.descriptor);
  return method ? reflection_method_new(t, method, out)
                : throw_new(t, JDK_NO_SUCH_METHOD_ERROR, "%.*s", SYMBOL_ARGS(member.name));
}

ENTRY_READER(jbyte, TagAt, UINT32_MAX, (jbyte)constant_pool_tag(pool, index))
ENTRY_READER(jint, IntAt, TAG(INTEGER), constant_pool_number(pool, index).i)
ENTRY_READER(jlong, LongAt, TAG(LONG), constant_pool_number(pool, index).j)
ENTRY_READER(jfloat, FloatAt, TAG(FLOAT), constant_pool_number(pool, index).f)
ENTRY_READER(jdouble, DoubleAt, TAG(DOUBLE), constant_pool_number(pool, index).d)
ENTRY_READER(jint, ClassRefIndexAt, MEMBER_TAGS, constant_pool_member(pool, index).class_index)
ENTRY_READER(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | TAG(INVOKE_DYNAMIC),
             read_u2(constant_pool_body(pool, index) + 2))
OBJECT_READER(StringAt, TAG(STRING), string_of_symbol(t, constant_pool_symbol(pool, index), out))
OBJECT_READER(UTF8At, TAG(UTF8), string_of_symbol(t, constant_pool_utf8(pool, index), out))
OBJECT_READER(ClassAt, TAG(CLASS), class_entry(t, pool, index, true, out))
OBJECT_READER(ClassAtIfLoaded, TAG(CLASS), class_entry(t, pool, index, false, out))
OBJECT_READER(MethodAt, METHOD_TAGS, member_entry(t, pool, index, true, out))
OBJECT_READER(MethodAtIfLoaded, METHOD_TAGS, member_entry(t, pool, index, false, out))
OBJECT_READER(FieldAt, TAG(FIELDREF), member_entry(t, pool, index, true, out))
OBJECT_READER(FieldAtIfLoaded, TAG(FIELDREF), member_entry(t, pool, index, false, out))
OBJECT_READER(MemberRefInfoAt, MEMBER_TAGS, member_texts(t, pool, index, out))
OBJECT_READER(NameAndTypeRefInfoAt, TAG(NAME_AND_TYPE), name_and_type_texts(t, pool, index, out))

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
