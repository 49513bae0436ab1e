// The JNI function table. Each file here fills in its own part of it, so the functions themselves stay static.
#pragma once

#include "vm/jni/entry.h"

// Fills in `jni_functions`.
void jni_functions_prepare(void);

void jni_add_array_functions(JniFunctions *table);
void jni_add_call_functions(JniFunctions *table);
void jni_add_class_functions(JniFunctions *table);
void jni_add_field_functions(JniFunctions *table);
void jni_add_reference_functions(JniFunctions *table);
void jni_add_string_functions(JniFunctions *table);

jlong jni_string_utf_length(JNIEnv *env, jstring string);
jobjectRefType jni_reference_type(Thread *t, jobject object);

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
