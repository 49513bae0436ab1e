// The library is loaded when the first old class needs it. It runs as native code, and asks about the class through
// the functions below. It checks a constant's tag before it asks about that constant, and frees each string it is given
// with JVM_ReleaseUTF.
#include "vm/jni/entry.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/inner_classes.h"
#include "vm/runtime/loading/jimage.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

#include <dlfcn.h>

// Returns one of the verdicts below, or else 0 with a message.
typedef uint8_t VerifyFunction(JNIEnv *env, jclass class, char *message, jint message_bytes, jint major_version);

enum { VERDICT_PASSED = 1, VERDICT_OUT_OF_MEMORY = 2, VERDICT_BAD_FORMAT = 3 };

static VerifyFunction *verify;

// The library names only a class. This is the version of it that is meant.
static _Thread_local const ClassFile *verified;

static void load_library(void) {
  void *library = jimage_open_library("verify");
  verify = library ? dlsym(library, "VerifyClassForMajorVersion") : NULL;
}

// The library copies all the locals at each store, and looks through all the handlers at each instruction.
static bool is_too_complex(const Method *method) {
  return (uint64_t)method->bytecode_length * (method->max_locals + method_handler_count(method)) > 1U << 28;
}

bool libverify_verify(Thread *t, const ClassFile *file) {
  const Class *class = file->class;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  for (const Method *method = file->methods; method < file->methods + class->method_count; method++)
    if (is_too_complex(method))
      return throw_new(t, JDK_VERIFY_ERROR,
                       "Class is too complex to verify: method %.*s of %s has no stack map and too many locals or "
                       "handlers for its length",
                       SYMBOL_ARGS(method_name(method)), class->binary_name);
  LOCAL_FRAME(frame, t);
  jclass mirror = jni_object(handle_of(&frame.scope, class_mirror(class)));
  char message[1024] = "";
  thread_enter_native(t);
  pthread_once(&once, load_library);
  const ClassFile *outer = verified;
  verified = file;
  uint8_t verdict = verify ? verify(&t->env, mirror, message, sizeof message, file->major_version) : 0;
  verified = outer;
  thread_leave_native(t);
  if (thread_has_exception(t) || verdict == VERDICT_PASSED)
    return !thread_has_exception(t);
  if (!verify)
    return throw_new(t, JDK_VERIFY_ERROR, "Could not link verifier: the JDK's libverify.so does not load");
  if (verdict == VERDICT_OUT_OF_MEMORY)
    return throw_out_of_memory(t, "Metaspace");
  return throw_new(t, verdict == VERDICT_BAD_FORMAT ? JDK_CLASS_FORMAT_ERROR : JDK_VERIFY_ERROR, "%s", message);
}

// A class's metadata does not move, so the functions below enter the VM only to find it.
static const Class *class_at(JNIEnv *env, jclass class) {
  JNI_ENTER(env);
  return jni_class(class);
}

static const ClassFile *file_at(JNIEnv *env, jclass mirror) {
  const Class *class = class_at(env, mirror);
  return class == verified->class ? verified : class->file;
}

JVM_EXPORT void JVM_ReleaseUTF(const char *text) { free((char *)text); }

// ---- Classes

// The library tells classes apart by name, so a hidden one's gets a dot, which no descriptor can have.
static const char *own_name(const Class *class) {
  return memory_format("%.*s%s", SYMBOL_ARGS(class->name), class->hidden ? "." : "");
}

JVM_EXPORT jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize, jclass from) {
  JNI_ENTER(env);
  Class *class = jni_class(from);
  bool found = (strchr(name, '.') || loader_load(t, class->loader, symbol_of(name), &class)) &&
               (!initialize || class_initialize(t, class));
  return found ? jni_return(&scope, class_mirror(class)) : NULL;
}

JVM_EXPORT const char *JVM_GetClassNameUTF(JNIEnv *env, jclass class) { return own_name(class_at(env, class)); }
JVM_EXPORT jboolean JVM_IsInterface(JNIEnv *env, jclass class) { return class_is_interface(class_at(env, class)); }
JVM_EXPORT jint JVM_GetClassCPEntriesCount(JNIEnv *env, jclass class) { return file_at(env, class)->constant_count; }
JVM_EXPORT jint JVM_GetClassFieldsCount(JNIEnv *env, jclass class) { return class_at(env, class)->field_count; }
JVM_EXPORT jint JVM_GetClassMethodsCount(JNIEnv *env, jclass class) { return class_at(env, class)->method_count; }
JVM_EXPORT jint JVM_GetFieldIxModifiers(JNIEnv *env, jclass class, int index) {
  return class_at(env, class)->fields[index].flags;
}

JVM_EXPORT jboolean JVM_IsSameClassPackage(JNIEnv *env, jclass a, jclass b) {
  return class_at(env, a)->package == class_at(env, b)->package;
}

// ---- Methods

static const Method *method_at(JNIEnv *env, jclass class, jint index) { return &file_at(env, class)->methods[index]; }

#define METHOD_QUERY(Result, name, answer) \
  JVM_EXPORT Result name(JNIEnv *env, jclass class, jint index) { \
    const Method *method = method_at(env, class, index); \
    return answer; \
  }

METHOD_QUERY(jint, JVM_GetMethodIxArgsSize, method->argument_slots)
METHOD_QUERY(jint, JVM_GetMethodIxByteCodeLength, method->bytecode_length)
METHOD_QUERY(jint, JVM_GetMethodIxExceptionTableLength, method_handler_count(method))
METHOD_QUERY(jint, JVM_GetMethodIxExceptionsCount, attribute_list_length(method_attribute(method, "Exceptions").start))
METHOD_QUERY(jint, JVM_GetMethodIxLocalsCount, method->max_locals)
METHOD_QUERY(jint, JVM_GetMethodIxMaxStack, method->max_stack)
METHOD_QUERY(jint, JVM_GetMethodIxModifiers, method->flags)
METHOD_QUERY(const char *, JVM_GetMethodIxNameUTF, symbol_to_text(method_name(method)))
METHOD_QUERY(const char *, JVM_GetMethodIxSignatureUTF, symbol_to_text(method_descriptor(method)))
METHOD_QUERY(jboolean, JVM_IsConstructorIx, (method->traits & METHOD_CONSTRUCTOR) != 0)

// Every method comes from a class file.
JVM_EXPORT jboolean JVM_IsVMGeneratedMethodIx(JNIEnv *, jclass, jint) { return false; }

JVM_EXPORT void JVM_GetMethodIxByteCode(JNIEnv *env, jclass class, jint index, unsigned char *code) {
  const Method *method = method_at(env, class, index);
  if (method->bytecode)
    memcpy(code, method->bytecode, method->bytecode_length);
}

JVM_EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass class, jint index, unsigned short *exceptions) {
  Bytes list = method_attribute(method_at(env, class, index), "Exceptions");
  for (uint32_t at = 2; at < list.length; at += 2)
    *exceptions++ = read_u2(list.start + at);
}

typedef struct {
  jint start_bci, end_bci, handler_bci, catch_type;
} HandlerRow;

JVM_EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass class, jint index, jint row_index,
                                                   HandlerRow *out) {
  ExceptionHandler row = method_handler(method_at(env, class, index), row_index);
  *out = (HandlerRow){row.start_bci, row.end_bci, row.handler_bci, row.catch_type};
}

// ---- The constant pool

JVM_EXPORT void JVM_GetClassCPTypes(JNIEnv *env, jclass mirror, unsigned char *tags) {
  const ClassFile *file = file_at(env, mirror);
  for (uint32_t i = 0; i < file->constant_count; i++)
    tags[i] = constant_pool_tag(file, i);
}

#define CONSTANT_QUERY(name, answer) \
  JVM_EXPORT const char *name(JNIEnv *env, jclass mirror, jint index) { \
    const ClassFile *file = file_at(env, mirror); \
    return answer; \
  }

static const char *class_name(const ClassFile *file, uint32_t index) {
  return index == file->this_index ? own_name(file->class) : symbol_to_text(constant_pool_symbol(file, index));
}

CONSTANT_QUERY(JVM_GetCPClassNameUTF, class_name(file, index))
CONSTANT_QUERY(JVM_GetCPFieldClassNameUTF, class_name(file, constant_pool_member(file, index).class_index))
CONSTANT_QUERY(JVM_GetCPFieldSignatureUTF, symbol_to_text(constant_pool_member(file, index).descriptor))
CONSTANT_QUERY(JVM_GetCPMethodClassNameUTF, class_name(file, constant_pool_member(file, index).class_index))
CONSTANT_QUERY(JVM_GetCPMethodNameUTF, symbol_to_text(constant_pool_member(file, index).name))
CONSTANT_QUERY(JVM_GetCPMethodSignatureUTF, symbol_to_text(constant_pool_member(file, index).descriptor))

// These two give the flags of the member that a constant of `class` names, if `holder` declares it, and else -1.
JVM_EXPORT jint JVM_GetCPFieldModifiers(JNIEnv *env, jclass class, int index, jclass holder) {
  MemberRef member = constant_pool_member(file_at(env, class), index);
  const Field *field = class_declared_field(class_at(env, holder), member.name, member.descriptor);
  return field ? field->flags : -1;
}

JVM_EXPORT jint JVM_GetCPMethodModifiers(JNIEnv *env, jclass class, int index, jclass holder) {
  MemberRef member = constant_pool_member(file_at(env, class), index);
  const Method *method = class_declared_method(class_at(env, holder), member.name, member.descriptor);
  return method ? method->flags : -1;
}
