// The foreign function API, from JDK 21 on: the natives of the JDK's fallback linker, on libffi.
//
// The library turns to that linker when the VM says that it has none of its own, and then loads "fallbackLinker".
// Exporting that library's JNI_OnLoad makes it part of this one (JNI specification, "Support for Statically Linked
// Libraries"). Java lays out the types and the arguments as libffi wants them, so most natives only pass them on.
#include "vm/jni/functions.h"
#include "vm/jni/pins.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/throw.h"

#include <dlfcn.h>
#include <errno.h>
#include <ffi.h>

#define LINKER "jdk/internal/foreign/abi/fallback/LibFallback"

enum { CAPTURE_ERRNO = 1 << 2 }; // As in CapturableState.

// A program that embeds the VM may have loaded it with its symbols kept private.
JVM_EXPORT jboolean JVM_IsForeignLinkerSupported(void) {
  dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
  return false;
}

JVM_EXPORT jint JNI_OnLoad_fallbackLinker(void) { return JNI_VERSION_1_8; }

// ---- Types and signatures

#define POINTER(Type, slot) ((Type *)arguments[slot].j)
#define ANSWER(name, value) PURE_BUILTIN(name, j, (intptr_t)(value))

#define TYPES(X) \
  X(void) X(uint8) X(sint8) X(uint16) X(sint16) X(uint32) X(sint32) X(uint64) X(sint64) X(float) X(double) X(pointer)
#define TYPE_ANSWER(name) ANSWER(type_##name, &ffi_type_##name)
#define TYPE_ROW(name) {"ffi_type_" #name, NULL, type_##name},

TYPES(TYPE_ANSWER)
ANSWER(init, true)
ANSWER(cif_bytes, sizeof(ffi_cif))
ANSWER(default_abi, FFI_DEFAULT_ABI)
ANSWER(struct_tag, FFI_TYPE_STRUCT)
ANSWER(short_bytes, sizeof(short))
ANSWER(int_bytes, sizeof(int))
ANSWER(long_bytes, sizeof(long))
ANSWER(wchar_bytes, sizeof(wchar_t))
ANSWER(long_long_alignment, _Alignof(long long))
ANSWER(double_alignment, _Alignof(double))
ANSWER(prepare,
       ffi_prep_cif(POINTER(ffi_cif, 0), arguments[2].i, arguments[3].i, POINTER(ffi_type, 4), POINTER(ffi_type *, 6)))
ANSWER(prepare_variadic, ffi_prep_cif_var(POINTER(ffi_cif, 0), arguments[2].i, arguments[3].i, arguments[4].i,
                                          POINTER(ffi_type, 5), POINTER(ffi_type *, 7)))
ANSWER(struct_offsets, ffi_get_struct_offsets(arguments[0].i, POINTER(ffi_type, 1), POINTER(size_t, 3)))

// ---- Downcalls

// Each form of doDowncall starts with (long signature, long function, long result, long values). Stores errno in
// `saved_errno` unless that is NULL.
static void call_down(Thread *t, const Slot *arguments, int32_t *saved_errno) {
  LOCAL_FRAME(frame, t); // The function may use JNI.
  ffi_cif *signature = POINTER(ffi_cif, 0);
  void (*function)(void) = (void (*)(void))arguments[2].j;
  uint8_t *place = POINTER(uint8_t, 4);
  void **values = POINTER(void *, 6);
  ffi_arg word; // libffi writes at least this much, and Java has made room only for the result's own type.
  bool is_narrow = place && signature->rtype->size < sizeof word;
  thread_enter_native(t);
  ffi_call(signature, function, is_narrow ? (uint8_t *)&word : place, values);
  if (saved_errno)
    *saved_errno = errno;
  thread_leave_native(t);
  if (is_narrow)
    memcpy(place, &word, signature->rtype->size);
}

// doDowncall(..., long state, int stateMask)
BUILTIN(downcall) {
  call_down(t, arguments, arguments[10].i & CAPTURE_ERRNO ? POINTER(int32_t, 8) : NULL);
  return !thread_has_exception(t);
}

// Gives the address of an array, which stays until `unpin_since`; 0 for null.
static uintptr_t pin(Thread *t, GcRef base) {
  if (base != GC_NULL)
    pins_take(t, base);
  return base == GC_NULL ? 0 : (uintptr_t)gc_array_elements(base);
}

// doDowncall(..., Object stateBase, long state, int stateMask, Object[] bases, int count). Where there is a base, the
// address is an offset in that array.
BUILTIN(downcall_with_heap) {
  uint32_t outer_pins = t->pins.count;
  GcRef bases = arguments[12].ref;
  for (uint32_t i = 0; bases != GC_NULL && i < POINTER(ffi_cif, 0)->nargs; i++) {
    GcRef base = array_get_reference((Handle){&bases}, (int32_t)i);
    if (base != GC_NULL)
      *POINTER(uintptr_t *, 6)[i] += pin(t, base);
  }
  int32_t *state = (int32_t *)(pin(t, arguments[8].ref) + arguments[9].j);
  call_down(t, arguments, arguments[11].i & CAPTURE_ERRNO ? state : NULL);
  while (t->pins.count > outer_pins)
    pins_release(t, t->pins.items[t->pins.count - 1], "downcall");
  return !thread_has_exception(t);
}

// ---- Upcalls

static pthread_key_t attached_for_upcalls;

static void detach(void *vm) { jni_vm->DetachCurrentThread(vm); }
static void create_key(void) { pthread_key_create(&attached_for_upcalls, detach); }

// A thread of the C program's own joins the VM as a daemon, and stays until it ends.
static JNIEnv *upcall_env(void) {
  if (!thread_current()) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (jni_vm->AttachCurrentThreadAsDaemon(&jni_vm, &(void *){NULL}, NULL) != JNI_OK)
      fatal("a thread that makes an upcall cannot be attached");
    pthread_setspecific(attached_for_upcalls, &jni_vm);
  }
  return &thread_current()->env;
}

// Java ends the process if the target throws. Only a stack with no room for that leaves an exception here.
static void call_up(ffi_cif *, void *place, void **values, void *target) {
  JNI_ENTER_FOR_JAVA(upcall_env());
  Value arguments[] = {{.j = (intptr_t)place}, {.j = (intptr_t)values}, {.l = {target}}};
  if (!jdk_call(t, JDK_FOREIGN_UPCALL, arguments, NULL))
    fatal("%s in an upcall, which cannot pass it on", class_of(t->exception)->binary_name);
}

// createClosure(long signature, Object target, long[] out) gives the closure, its code and the target's handle.
BUILTIN(closure_new) {
  void *code;
  ffi_closure *closure = ffi_closure_alloc(sizeof *closure, &code);
  if (!closure)
    return throw_out_of_memory(t, "no native memory for an upcall stub");
  Handle target = global_handle_new(GLOBAL_JNI, arguments[2].ref);
  result->i = ffi_prep_closure_loc(closure, POINTER(ffi_cif, 0), call_up, target.slot, code);
  int64_t parts[] = {(intptr_t)closure, (intptr_t)code, (intptr_t)target.slot};
  memcpy(gc_array_elements(arguments[3].ref), parts, sizeof parts);
  return true;
}

BUILTIN(closure_free) {
  ffi_closure_free(POINTER(ffi_closure, 0));
  global_handle_free((Handle){POINTER(GcRef, 2)});
  return true;
}

BUILTINS_IN(linker, SINCE(21), LINKER, TYPES(TYPE_ROW){"init", NULL, init}, {"sizeofCif", NULL, cif_bytes},
            {"ffi_default_abi", NULL, default_abi}, {"ffi_type_struct", NULL, struct_tag},
            {"ffi_prep_cif", NULL, prepare}, {"ffi_prep_cif_var", NULL, prepare_variadic},
            {"ffi_get_struct_offsets", NULL, struct_offsets},
            {"createClosure", "(JLjava/lang/Object;[J)I", closure_new}, {"freeClosure", NULL, closure_free});
BUILTINS_IN(linker_21, RELEASES(21, 21), LINKER, {"doDowncall", "(JJJJJI)V", downcall});
BUILTINS_IN(linker_25, SINCE(25), LINKER,
            {"doDowncall", "(JJJJLjava/lang/Object;JI[Ljava/lang/Object;I)V", downcall_with_heap},
            {"ffi_sizeof_short", NULL, short_bytes}, {"ffi_sizeof_int", NULL, int_bytes},
            {"ffi_sizeof_long", NULL, long_bytes}, {"ffi_sizeof_wchar", NULL, wchar_bytes},
            {"alignof_long_long", NULL, long_long_alignment}, {"alignof_double", NULL, double_alignment});
