// JNI's functions for reading and writing fields. A jfieldID is the Field.
#include "vm/jni/functions.h"

#include "vm/runtime/heap/object.h"

// A static field is in the mirror of the class that declares it, whichever class the caller names.
static void *address_of(jobject object, jfieldID id) {
  const Field *field = (Field *)id;
  return object_at(field->flags & ACC_STATIC ? class_mirror(field->holder) : jni_ref(object), field->offset_bytes);
}

// Entering the VM is a full fence, so these are ordered enough for a volatile field.
#define DEFINE_ACCESSORS(Name, Type, type, ...) \
  static Type get_##Type(JNIEnv *env, jobject object, jfieldID id) { \
    JNI_ENTER(env); \
    Type value; \
    __atomic_load((Type *)address_of(object, id), &value, __ATOMIC_ACQUIRE); \
    return value; \
  } \
  static void set_##Type(JNIEnv *env, jobject object, jfieldID id, Type value) { \
    JNI_ENTER(env); \
    if ((type) == TYPE_BOOLEAN) \
      value = (Type)((int)value & 1); \
    __atomic_store((Type *)address_of(object, id), &value, __ATOMIC_RELEASE); \
  }

JNI_PRIMITIVE_TYPES(DEFINE_ACCESSORS)

static jobject get_jobject(JNIEnv *env, jobject object, jfieldID id) {
  JNI_ENTER(env);
  return jni_return(&scope, __atomic_load_n((GcRef *)address_of(object, id), __ATOMIC_ACQUIRE));
}

static void set_jobject(JNIEnv *env, jobject object, jfieldID id, jobject value) {
  JNI_ENTER(env);
  gc_store(address_of(object, id), jni_ref(value));
}

#define ACCESSOR_ENTRIES(Name, Type, ...) \
  JNI_ENTRY(Get##Name##Field, get_##Type) \
  JNI_ENTRY(GetStatic##Name##Field, get_##Type) \
  JNI_ENTRY(Set##Name##Field, set_##Type) \
  JNI_ENTRY(SetStatic##Name##Field, set_##Type)

JNI_PRIMITIVE_TYPES(ACCESSOR_ENTRIES)
ACCESSOR_ENTRIES(Object, jobject)
