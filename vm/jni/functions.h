// The JNI function table. Each file here defines its own part of it, and the linker gathers the entries.
#pragma once

#include "vm/jni/entry.h"

// Fills in `jni_functions`.
void jni_functions_prepare(void);

typedef struct {
  size_t offset_bytes;
  void *function;
} JniEntry;

// Makes `function` the table's entry `Name`, whose type it must have. The checks have a list of their own.
#define JNI_ENTRY(Name, function) JNI_ENTRY_IN("jni_entries", Name, function)
#define JNI_ENTRY_IN(list, Name, function) \
  static const JniEntry Name##_entry __attribute__((used, retain, section(list))) = { \
      offsetof(JniFunctions, Name), _Generic(&(function), __typeof__(jni_functions.named.Name) \
                                             : (function))};

void jni_install_entries(const JniEntry *first, const JniEntry *end);

// The signature of an entry, with its parameters after `env`.
#define JNI_FUNCTION(Result, Name, ...) \
  static Result Name(JNIEnv *env, ##__VA_ARGS__); \
  JNI_ENTRY(Name, Name) \
  static Result Name(JNIEnv *env __attribute__((unused)), ##__VA_ARGS__)

jlong jni_string_utf_length(JNIEnv *env, jstring string);
jobjectRefType jni_reference_type(Thread *t, jobject object);

MUST_CHECK bool jni_direct_buffer_new(Thread *t, void *address, jlong capacity, Handle out);

// Takes a Java argument of that type off a list.
jvalue jni_next_argument(BasicType type, va_list *list);

// The process's one JavaVM, once it is being created.
extern JavaVM jni_vm;

bool jni_version_is_supported(jint version);

// Room for a copy that native code gets, and sets `is_copy` unless that is NULL. Collects only if there is no room, and
// then returns NULL with OutOfMemoryError pending.
void *jni_allocate_copy(Thread *t, size_t size_bytes, jboolean *is_copy);

// X(name in function names, C type, BasicType, member of Value) for each primitive type.
#define JNI_PRIMITIVE_TYPES(X) \
  X(Boolean, jboolean, TYPE_BOOLEAN, i) \
  X(Byte, jbyte, TYPE_BYTE, i) \
  X(Char, jchar, TYPE_CHAR, i) \
  X(Short, jshort, TYPE_SHORT, i) \
  X(Int, jint, TYPE_INT, i) \
  X(Long, jlong, TYPE_LONG, j) \
  X(Float, jfloat, TYPE_FLOAT, f) \
  X(Double, jdouble, TYPE_DOUBLE, d)
