// The native methods that the VM provides itself, where the JDK's libraries have none or JNI would only add cost.
#pragma once

#include "vm/base/java_home.h"
#include "vm/runtime/heap/handle.h"

// One native method. A NULL `descriptor` matches every overload.
typedef struct {
  const char *name, *descriptor;
  Builtin *function;
} BuiltinMethod;

typedef struct {
  Releases releases;
  const char *class_name;
  const BuiltinMethod *methods;
  size_t count;
} BuiltinClass;

// Declares builtins of one class, at file scope in the file that defines them. The linker gathers these tables.
//
//   BUILTINS(object, "java/lang/Object", {"hashCode", "()I", object_hash_code}, {"notify", "()V", object_notify});
#define BUILTINS(id, ...) BUILTINS_IN(id, SINCE(0), __VA_ARGS__)

// The same for natives that only some releases have: BUILTINS_IN(id, RELEASES(17, 21), ...), or SINCE(21).
#define BUILTINS_IN(id, releases, class_name, ...) \
  static const BuiltinMethod id##_builtin_methods[] = {__VA_ARGS__}; \
  static const BuiltinClass id##_builtin_class = {releases, class_name, id##_builtin_methods, \
                                                  sizeof id##_builtin_methods / sizeof(BuiltinMethod)}; \
  static const BuiltinClass *const id##_builtins __attribute__((used, retain, section("builtins"))) = \
      &id##_builtin_class

// The signature of a Builtin, whose body may ignore any of `t`, `arguments` and `result`.
#define BUILTIN(name) \
  static bool name(Thread *t __attribute__((unused)), Slot *arguments __attribute__((unused)), \
                   Slot *result __attribute__((unused)))

// Defines a builtin that only gives an answer, in that member of the Slot.
#define PURE_BUILTIN(name, member, answer) \
  BUILTIN(name) { \
    result->member = answer; \
    return true; \
  }

// The signature of one that returns an object, which its body stores in the handle `out`. It may make more in `scope`.
#define OBJECT_BUILTIN(name) \
  static bool name##_into(Thread *t, Slot *arguments, HandleScope scope, Handle out); \
  BUILTIN(name) { \
    HANDLE_SCOPE(scope, t); \
    Handle out = handle_new(&scope); \
    TRY(name##_into(t, arguments, scope, out)); \
    result->ref = handle_get(out); \
    return true; \
  } \
  static bool name##_into(Thread *t, Slot *arguments __attribute__((unused)), \
                          HandleScope scope __attribute__((unused)), Handle out)

// A reference argument, which the frame keeps up to date.
static inline Handle builtin_handle(Slot *argument) { return (Handle){&argument->ref}; }

// For natives such as `registerNatives` and `initIDs`, whose work binding by name makes needless.
Builtin builtin_nothing;

// Returns the builtin for a native method of the boot loader, or NULL.
Builtin *builtin_find(const Method *method);
