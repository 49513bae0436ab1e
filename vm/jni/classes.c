// JNI's functions for classes and their members. A jmethodID is the Method, and a jfieldID the Field.
#include "vm/jni/functions.h"

#include "vm/jni/native.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/reflection.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

// The loader of the native method's class. In JNI_OnLoad and JNI_OnUnload that is the class that asked for the
// library, and with no Java frame at all the system class loader serves.
static bool context_loader(Thread *t, Handle keep_alive, Loader **loader) {
  FrameWalker walker = frame_walker_start(&t->stack);
  Value result = {.l = keep_alive};
  if (!frame_walker_next(&walker)) {
    TRY(jdk_call(t, JDK_CLASS_LOADER_GET_SYSTEM, NULL, &result));
    *loader = loader_of(t, keep_alive);
  } else if (walker.method->holder == jdk_loaded_class(JDK_NATIVE_LIBRARIES)) {
    TRY(jdk_call(t, JDK_NATIVE_LIBRARIES_FROM_CLASS, NULL, &result));
    *loader = handle_is_null(keep_alive) ? &boot_loader : class_from_mirror(handle_get(keep_alive))->loader;
  } else {
    *loader = walker.method->holder->loader;
  }
  return true;
}

JNI_FUNCTION(jclass, FindClass, const char *name) {
  JNI_ENTER_FOR_JAVA(env);
  Loader *loader;
  Class *class;
  if (!name) {
    throw_new(t, JDK_NO_CLASS_DEF_FOUND_ERROR, "No class name given");
    return NULL;
  }
  // Libraries often pass a descriptor in place of a name, and HotSpot lets them.
  Symbol symbol = symbol_of(name);
  if (name[0] == 'L' && name[symbol.length - 1] == ';')
    symbol = symbol_slice(symbol, 1, symbol.length - 1);
  bool found = context_loader(t, handle_new(&scope), &loader) && loader_load(t, loader, symbol, &class) &&
               class_initialize(t, class);
  return found ? jni_return(&scope, class_mirror(class)) : NULL;
}

JNI_FUNCTION(jclass, DefineClass, const char *name, jobject loader, const jbyte *bytes, jsize length) {
  JNI_ENTER_FOR_JAVA(env);
  Class *class;
  Bytes file = {(const uint8_t *)bytes, length < 0 ? 0 : (uint32_t)length};
  bool defined = loader_define(t, loader_of(t, jni_handle(loader)), name ? symbol_of(name) : (Symbol){0}, file, &class);
  return defined ? jni_return(&scope, class_mirror(class)) : NULL;
}

JNI_FUNCTION(jclass, GetSuperclass, jclass mirror) {
  JNI_ENTER(env);
  const Class *class = jni_class(mirror);
  return class->super && !class_is_interface(class) ? jni_return(&scope, class_mirror(class->super)) : NULL;
}

JNI_FUNCTION(jboolean, IsAssignableFrom, jclass sub, jclass super) {
  JNI_ENTER(env);
  return class_is_subtype(jni_class(sub), jni_class(super));
}

JNI_FUNCTION(jclass, GetObjectClass, jobject object) {
  JNI_ENTER(env);
  return jni_return(&scope, class_mirror(class_of(jni_ref(object))));
}

JNI_FUNCTION(jboolean, IsInstanceOf, jobject object, jclass class) {
  JNI_ENTER(env);
  return jni_ref(object) == GC_NULL || object_is_instance(jni_ref(object), jni_class(class));
}

JNI_FUNCTION(jobject, GetModule, jclass class) {
  JNI_ENTER(env);
  if (class)
    return jni_return(&scope, field_get_reference(jni_handle(class), JDK_CLASS_MODULE));
  throw_new(t, JDK_NULL_POINTER_EXCEPTION, "class is null");
  return NULL;
}

static jmethodID find_method(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, uint16_t is_static) {
  JNI_ENTER_FOR_JAVA(env);
  Class *class = jni_class(mirror);
  if (!class_initialize(t, class))
    return NULL;
  name = name ? name : "<init>";
  Method *method =
      (name[0] == '<' ? class_declared_method : class_find_method)(class, symbol_of(name), symbol_of(descriptor));
  if (method && (method->flags & ACC_STATIC) == is_static)
    return (jmethodID)method;
  throw_new(t, JDK_NO_SUCH_METHOD_ERROR, "%s", name);
  return NULL;
}

JNI_FUNCTION(jmethodID, GetMethodID, jclass class, const char *name, const char *descriptor) {
  return find_method(env, class, name, descriptor, 0);
}

JNI_FUNCTION(jmethodID, GetStaticMethodID, jclass class, const char *name, const char *descriptor) {
  return find_method(env, class, name, descriptor, ACC_STATIC);
}

static jfieldID find_field(JNIEnv *env, jclass mirror, const char *name, const char *descriptor, uint16_t is_static) {
  JNI_ENTER_FOR_JAVA(env);
  Class *class = jni_class(mirror);
  if (!class_initialize(t, class))
    return NULL;
  Field *field = class_find_field_of_kind(class, symbol_of(name), symbol_of(descriptor), is_static);
  if (field) // That of an interface has its value only once the interface is initialized.
    return class_initialize(t, field->holder) ? (jfieldID)field : NULL;
  throw_new(t, JDK_NO_SUCH_FIELD_ERROR, "%s", name);
  return NULL;
}

JNI_FUNCTION(jfieldID, GetFieldID, jclass class, const char *name, const char *descriptor) {
  return find_field(env, class, name, descriptor, 0);
}

JNI_FUNCTION(jfieldID, GetStaticFieldID, jclass class, const char *name, const char *descriptor) {
  return find_field(env, class, name, descriptor, ACC_STATIC);
}

JNI_FUNCTION(jmethodID, FromReflectedMethod, jobject reflected) {
  JNI_ENTER_FOR_JAVA(env);
  if (!reflection_check(t, jni_ref(reflected)))
    return NULL;
  Method *method = reflection_method(jni_ref(reflected));
  return class_initialize(t, method->holder) ? (jmethodID)method : NULL;
}

JNI_FUNCTION(jfieldID, FromReflectedField, jobject reflected) {
  JNI_ENTER_FOR_JAVA(env);
  if (!reflection_check(t, jni_ref(reflected)))
    return NULL;
  Field *field = reflection_field(jni_ref(reflected));
  return class_initialize(t, field->holder) ? (jfieldID)field : NULL;
}

JNI_FUNCTION(jobject, ToReflectedMethod, jclass, jmethodID id, jboolean) {
  JNI_ENTER_FOR_JAVA(env);
  return JNI_MAKE(reflection_method_new(t, (Method *)id, out));
}

JNI_FUNCTION(jobject, ToReflectedField, jclass, jfieldID id, jboolean) {
  JNI_ENTER_FOR_JAVA(env);
  return JNI_MAKE(reflection_field_new(t, (Field *)id, out));
}

JNI_FUNCTION(jint, RegisterNatives, jclass mirror, const JNINativeMethod *methods, jint count) {
  JNI_ENTER(env);
  const Class *class = jni_class(mirror);
  for (const JNINativeMethod *each = methods; count-- > 0; each++) {
    Method *method = class_find_method(class, symbol_of(each->name), symbol_of(each->signature));
    for (uint32_t i = 0; method && !(method->flags & ACC_NATIVE) && i < method->holder->method_count; i++)
      if (method->holder->methods[i].flags & ACC_NATIVE && agents_wrapper_of(&method->holder->methods[i]) == method)
        method = &method->holder->methods[i];
    if (!method || !(method->flags & ACC_NATIVE)) {
      throw_new(t, JDK_NO_SUCH_METHOD_ERROR, "Method '%s.%s%s' %s", class->binary_name, each->name, each->signature,
                method ? "is not declared as native" : "name or signature does not match");
      return JNI_ERR;
    }
    native_register(method, each->fnPtr);
  }
  return JNI_OK;
}

JNI_FUNCTION(jint, UnregisterNatives, jclass mirror) {
  JNI_ENTER(env);
  const Class *class = jni_class(mirror);
  for (uint32_t i = 0; i < class->method_count; i++)
    if (class->methods[i].flags & ACC_NATIVE)
      native_register(&class->methods[i], NULL);
  return JNI_OK;
}
