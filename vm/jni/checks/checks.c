// Each JNI function gets a wrapper, which checks the state of the thread and every reference among the arguments, and
// then calls the real one. What that returns is exchanged for something that can be watched: locals.c has the
// references, and loans.c the memory.
#include "vm/classfile/descriptor.h"
#include "vm/jni/checks/loans.h"
#include "vm/jni/checks/locals.h"
#include "vm/jni/functions.h"

typedef enum { NO_LEAVE, WITH_EXCEPTION = 1, IN_CRITICAL_REGION = 2 } Leave;

static void check_thread(JNIEnv *env, const char *function, Leave leave) {
  Thread *t = thread_current();
  if (!t || env != &t->env)
    mistake_foreign(function, "the JNIEnv", thread_from_env(env));
  if (!(leave & IN_CRITICAL_REGION) && t->pins.count > 0)
    mistake_warn(env, "it called %s inside a critical region", function);
  if (!(leave & WITH_EXCEPTION) && unchecked.named.ExceptionCheck(env))
    mistake_warn(env, "it called %s with an exception pending", function);
}

static jobjectRefType check_reference(JNIEnv *env, const char *function, jobject reference) {
  if (!reference)
    return JNIInvalidRefType;
  JNI_ENTER(env);
  return locals_check(t, reference, function);
}

static jobjectRefType check(JNIEnv *env, const char *function, Leave leave, jobject reference) {
  check_thread(env, function, leave);
  return check_reference(env, function, reference);
}

static jobject adopt(JNIEnv *env, const char *function, jobject made) {
  JNI_ENTER(env);
  return locals_adopt(t, made, function);
}

void jni_checks_cross(Thread *t, jobject result) {
  locals_check(t, result, "its return statement");
  loans_reconcile(t);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.

#define CHECKED(Result, Name, parameters) \
  static Result Name parameters; \
  JNI_ENTRY_IN("jni_checks", Name, Name) \
  static Result Name parameters

// ---- The common functions. In C all kinds of reference are one type, so the compiler can pick them out.

#define EACH_OF(X, A, B, C, D, count, ...) EACH_##count(X, A, B, C, D)
#define EACH(X, ...) EACH_OF(X, __VA_OPT__(__VA_ARGS__, ) 4, 3, 2, 1, 0)
#define EACH_0(X, ...)
#define EACH_1(X, A, ...) X(A, a)
#define EACH_2(X, A, B, ...) X(A, a) X(B, b)
#define EACH_3(X, A, B, C, ...) X(A, a) X(B, b) X(C, c)
#define EACH_4(X, A, B, C, D) X(A, a) X(B, b) X(C, c) X(D, d)

#define PARAMETER(Type, name) , Type name
#define ARGUMENT(Type, name) , name
#define CHECK_ARGUMENT(Type, name) check_reference(env, __func__, _Generic(name, jobject : name, default : NULL));
#define WRAP(Result, Name, leave, finish, ...) \
  CHECKED(Result, Name, (JNIEnv * env EACH(PARAMETER, __VA_ARGS__))) { \
    check_thread(env, __func__, leave); \
    EACH(CHECK_ARGUMENT, __VA_ARGS__) \
    return finish(unchecked.named.Name(env EACH(ARGUMENT, __VA_ARGS__))); \
  }
#define AS_IT_IS(result) result
#define ADOPTED(result) adopt(env, __func__, result)

#define GIVES(Result, Name, leave, ...) WRAP(Result, Name, leave, AS_IT_IS, __VA_ARGS__)
#define MAKES(Name, leave, ...) WRAP(jobject, Name, leave, ADOPTED, __VA_ARGS__)
#include "vm/jni/checks/functions.def"

// ---- Calls

// Puts the arguments in `taken`: from `list`, or if there is none from `given`.
static void check_call(JNIEnv *env, const char *function, jobject target, jmethodID id, va_list *list,
                       const jvalue *given, jvalue *taken) {
  check(env, function, NO_LEAVE, target);
  size_t i = 0;
  for (ParameterWalker p = parameter_walker_start(method_descriptor((Method *)id)); parameter_walker_next(&p); i++) {
    taken[i] = list ? jni_next_argument(p.type, list) : given[i];
    if (p.type == TYPE_REFERENCE)
      check_reference(env, function, taken[i].l);
  }
}

#define NO_CLASS(X)
#define A_CLASS(X) X(jclass, class)
#define FINISH_CALL(Name, CLASS, finish, list, given, end) \
  jvalue taken[MAX_ARGUMENT_SLOTS]; \
  check_call(env, __func__, target, id, list, given, taken); \
  end; \
  CLASS(CHECK_ARGUMENT) \
  return finish(unchecked.named.Name##A(env, target CLASS(ARGUMENT), id, taken));
#define WRAP_CALLS(Name, CLASS, Result, finish) \
  CHECKED(Result, Name, (JNIEnv * env, jobject target CLASS(PARAMETER), jmethodID id, ...)) { \
    va_list list; \
    va_start(list, id); \
    FINISH_CALL(Name, CLASS, finish, &list, NULL, va_end(list)) \
  } \
  CHECKED(Result, Name##V, (JNIEnv * env, jobject target CLASS(PARAMETER), jmethodID id, va_list given)) { \
    va_list list; \
    va_copy(list, given); \
    FINISH_CALL(Name, CLASS, finish, &list, NULL, va_end(list)) \
  } \
  CHECKED(Result, Name##A, (JNIEnv * env, jobject target CLASS(PARAMETER), jmethodID id, const jvalue *given)) { \
    FINISH_CALL(Name, CLASS, finish, NULL, given, ) \
  }
#define WRAP_CALLS_RETURNING(Name, Result, finish) \
  WRAP_CALLS(Call##Name##Method, NO_CLASS, Result, finish) \
  WRAP_CALLS(CallNonvirtual##Name##Method, A_CLASS, Result, finish) \
  WRAP_CALLS(CallStatic##Name##Method, NO_CLASS, Result, finish)
#define WRAP_PRIMITIVE_CALLS(Name, Type, ...) WRAP_CALLS_RETURNING(Name, Type, AS_IT_IS)

JNI_PRIMITIVE_TYPES(WRAP_PRIMITIVE_CALLS)
WRAP_CALLS_RETURNING(Object, jobject, ADOPTED)
WRAP_CALLS_RETURNING(Void, void, AS_IT_IS)
WRAP_CALLS(NewObject, NO_CLASS, jobject, ADOPTED)

// ---- Memory that is lent

static size_t array_bytes(JNIEnv *env, jarray array) {
  JNI_ENTER(env);
  return (size_t)gc_array_length(jni_ref(array)) << type_size_shift(class_of(jni_ref(array))->element_type);
}

static size_t string_bytes(JNIEnv *env, jstring string, size_t zeros) {
  return ((size_t)unchecked.named.GetStringLength(env, string) + zeros) * sizeof(jchar);
}

// A release has a mode if MODE is WITH_MODE. `size_bytes` and `keep_open` are expressions.
#define NO_MODE(X)
#define WITH_MODE(X) X(jint, mode)
#define WRAP_LOAN(Name, Pointer, leave, size_bytes, MODE, keep_open) \
  CHECKED(Pointer, Get##Name, (JNIEnv * env, jobject object, jboolean * is_copy)) { \
    check(env, __func__, leave, object); \
    Pointer real = unchecked.named.Get##Name(env, object, is_copy); \
    return loans_open(env, object, real, real ? size_bytes : 0, __func__); \
  } \
  CHECKED(void, Release##Name, (JNIEnv * env, jobject object, Pointer pointer MODE(PARAMETER))) { \
    check(env, __func__, leave | WITH_EXCEPTION, object); \
    unchecked.named.Release##Name(env, object, loans_close(env, object, pointer, __func__, keep_open) MODE(ARGUMENT)); \
  }
#define WRAP_ELEMENTS(Name, Type, ...) \
  WRAP_LOAN(Name##ArrayElements, Type *, NO_LEAVE, array_bytes(env, object), WITH_MODE, mode == JNI_COMMIT)

JNI_PRIMITIVE_TYPES(WRAP_ELEMENTS)
WRAP_LOAN(PrimitiveArrayCritical, void *, IN_CRITICAL_REGION, array_bytes(env, object), WITH_MODE, false)
WRAP_LOAN(StringCritical, const jchar *, IN_CRITICAL_REGION, string_bytes(env, object, 0), NO_MODE, false)
WRAP_LOAN(StringChars, const jchar *, NO_LEAVE, string_bytes(env, object, 1), NO_MODE, false)
WRAP_LOAN(StringUTFChars, const char *, NO_LEAVE, strlen(real) + 1, NO_MODE, false)

// NOLINTEND(bugprone-macro-parentheses)

// ---- The ends of references

CHECKED(void, DeleteLocalRef, (JNIEnv * env, jobject object)) {
  if (check(env, __func__, WITH_EXCEPTION, object) != JNILocalRefType) {
    if (object)
      mistake_warn(env, "DeleteLocalRef got a global reference");
    return;
  }
  bool deleted;
  {
    JNI_ENTER(env);
    deleted = locals_delete(object);
  }
  if (!deleted)
    unchecked.named.DeleteLocalRef(env, object);
}

CHECKED(jweak, NewWeakGlobalRef, (JNIEnv * env, jobject object)) {
  check(env, __func__, NO_LEAVE, object);
  return locals_note_weak(unchecked.named.NewWeakGlobalRef(env, object), true);
}

static void delete_pooled(JNIEnv *env, const char *function, jobject object) {
  jobjectRefType type = check(env, function, WITH_EXCEPTION, object);
  if (type == JNILocalRefType)
    mistake_fatal("%s got a local reference", function);
  if (type == JNIWeakGlobalRefType)
    locals_note_weak(object, false);
  unchecked.named.DeleteGlobalRef(env, object);
}

CHECKED(void, DeleteGlobalRef, (JNIEnv * env, jobject object)) { delete_pooled(env, __func__, object); }
CHECKED(void, DeleteWeakGlobalRef, (JNIEnv * env, jweak object)) { delete_pooled(env, __func__, object); }

// The frame's end would empty `result` before it is read.
CHECKED(jobject, PopLocalFrame, (JNIEnv * env, jobject result)) {
  check(env, __func__, WITH_EXCEPTION, result);
  return ADOPTED(unchecked.named.PopLocalFrame(env, unchecked.named.NewLocalRef(env, result)));
}

CHECKED(jobjectRefType, GetObjectRefType, (JNIEnv * env, jobject object)) {
  check_thread(env, __func__, NO_LEAVE);
  return check_reference(env, NULL, object);
}

// ---- The newest functions, and the table

static jboolean IsVirtualThread(JNIEnv *env, jobject object) {
  check(env, __func__, NO_LEAVE, object);
  return unchecked.newer.is_virtual_thread(env, object);
}

static jlong GetStringUTFLengthAsLong(JNIEnv *env, jstring string) {
  check(env, __func__, NO_LEAVE, string);
  return unchecked.newer.get_string_utf_length_as_long(env, string);
}

void jni_checks_install(void) {
  extern const JniEntry __start_jni_checks[], __stop_jni_checks[];
  unchecked = jni_functions;
  jni_install_entries(__start_jni_checks, __stop_jni_checks);
  jni_functions.newer.is_virtual_thread = IsVirtualThread;
  jni_functions.newer.get_string_utf_length_as_long = GetStringUTFLengthAsLong;
}
