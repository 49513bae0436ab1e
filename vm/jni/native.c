// A native method is bound at its first call: to one of the VM's builtins, to the function that RegisterNatives gave,
// or to the symbol that its name spells (JNI specification, "Resolving Native Method Names").
//
// Nearly every function is called directly, with a fixed number of arguments: on 64-bit Linux each integer or reference
// has a word of its own, and extra ones are ignored. x86-64 and AArch64 also give floating-point arguments registers
// of their own, in order, with a float in the low half. The rest go through libffi, which takes three times as long.
#include "vm/jni/native.h"

#include "gc/base/memory.h"
#include "gc/base/utf8.h"
#include "vm/base/options.h"
#include "vm/classfile/descriptor.h"
#include "vm/jni/checks/checks.h"
#include "vm/jni/entry.h"
#include "vm/jni/libraries.h"
#include "vm/jni/pins.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

#include <ctype.h>
#include <ffi.h>

enum { DIRECT_WORDS = 8, MAX_WORDS = 257 }; // Both count the JNIEnv and the receiver or class.

#if defined __x86_64__ || defined __aarch64__
enum { DIRECT_FLOATS = 4 };
#else
enum { DIRECT_FLOATS = 0 };
#endif

typedef uint64_t Word;
typedef Word DirectFunction(Word, Word, Word, Word, Word, Word, Word, Word);
typedef Word MixedFunction(Word, Word, Word, Word, Word, Word, Word, Word, double, double, double, double);
typedef double FloatingFunction(Word, Word, Word, Word, Word, Word, Word, Word, double, double, double, double);

typedef struct NativeBinding {
  Builtin *builtin;
  void *_Atomic function; // NULL until it is registered or found.
  void *_Atomic checked;  // In its place under -Xcheck:jni, which so costs other runs nothing.
  ffi_cif *signature;     // NULL if the function can be called directly.
  bool is_floating;       // It takes or returns a float or a double.
  uint32_t parameter_count;
  BasicType parameters[];
} NativeBinding;

// ---- Binding

static bool is_floating(BasicType type) { return type == TYPE_FLOAT || type == TYPE_DOUBLE; }

static ffi_type *ffi_type_of(BasicType type) {
  static ffi_type *const TYPES[] = {
      [TYPE_BOOLEAN] = &ffi_type_uint8,    [TYPE_CHAR] = &ffi_type_uint16, [TYPE_FLOAT] = &ffi_type_float,
      [TYPE_DOUBLE] = &ffi_type_double,    [TYPE_BYTE] = &ffi_type_sint8,  [TYPE_SHORT] = &ffi_type_sint16,
      [TYPE_INT] = &ffi_type_sint32,       [TYPE_LONG] = &ffi_type_sint64, [TYPE_VOID] = &ffi_type_void,
      [TYPE_REFERENCE] = &ffi_type_pointer};
  return TYPES[type];
}

static ffi_cif *signature_new(const Method *method, const NativeBinding *binding) {
  uint32_t count = 2 + binding->parameter_count;
  ffi_cif *signature = arena_allocate(method->holder->arena, sizeof *signature + count * sizeof(ffi_type *));
  ffi_type **types = (ffi_type **)(signature + 1);
  for (uint32_t i = 0; i < count; i++)
    types[i] = ffi_type_of(i < 2 ? TYPE_REFERENCE : binding->parameters[i - 2]);
  CHECK(ffi_prep_cif(signature, FFI_DEFAULT_ABI, count, ffi_type_of(method->result_type), types) == FFI_OK,
        "libffi refused a signature");
  return signature;
}

static NativeBinding *binding_of(Method *method) {
  NativeBinding *known = method->native;
  if (known)
    return known;
  NativeBinding *binding = arena_allocate(method->holder->arena, sizeof *binding + method->argument_slots);
  const Method *wrapper = agents_wrapper_of(method);
  binding->builtin = builtin_find(wrapper ? wrapper : method);
  uint32_t floats = 0;
  for (ParameterWalker p = parameter_walker_start(method_descriptor(method)); parameter_walker_next(&p);) {
    binding->parameters[binding->parameter_count++] = p.type;
    floats += is_floating(p.type);
  }
  binding->is_floating = floats > 0 || is_floating(method->result_type);
  bool fits = 2 + binding->parameter_count - floats <= DIRECT_WORDS && floats <= DIRECT_FLOATS;
  if (!binding->builtin && (!fits || (binding->is_floating && DIRECT_FLOATS == 0)))
    binding->signature = signature_new(method, binding);
  return atomic_compare_exchange_strong(&method->native, &known, binding) ? binding : known;
}

void native_register(Method *method, void *function) {
  ASSERT(function != jni_refuse || binding_of(method)->builtin || leaf_find(method), "nothing serves %s.%.*s",
         method->holder->binary_name, SYMBOL_ARGS(method_name(method)));
  *(options.check_jni ? &binding_of(method)->checked : &binding_of(method)->function) = function;
}

// Writes at most six bytes for each of `name`, and returns the end.
static char *mangle(char *out, Symbol name) {
  static const char ESCAPED[] = "_;[";
  for (const uint8_t *c = (const uint8_t *)name.bytes, *end = c + name.length; c < end;) {
    unsigned unit = utf8_decode(&c, end);
    const char *escaped = unit && unit < 0x80 ? strchr(ESCAPED, (int)unit) : NULL;
    if (unit == '/' || (unit < 0x80 && isalnum((int)unit)))
      *out++ = (char)(unit == '/' ? '_' : unit);
    else if (escaped)
      out += sprintf(out, "_%d", (int)(escaped - ESCAPED) + 1);
    else
      out += sprintf(out, "_0%04x", unit & 0xffff);
  }
  return out;
}

static bool find_symbol(Thread *t, Method *method, Symbol name, void **function) {
  Symbol class = method->holder->name, descriptor = method_descriptor(method);
  Symbol parameters = symbol_slice(descriptor, 1, descriptor.length - descriptor_shape(descriptor).result.length - 1);
  AUTO_FREE char *symbol = memory_allocate(sizeof "Java____" + class.length + name.length + parameters.length, 6);
  char *end = mangle(stpcpy(mangle(stpcpy(symbol, "Java_"), class), "_"), name);
  TRY(library_find_function(t, method, symbol, function));
  if (!*function) {
    mangle(stpcpy(end, "__"), parameters);
    TRY(library_find_function(t, method, symbol, function));
  }
  return true;
}

static bool find_function(Thread *t, Method *method, void **function) {
  if (method->traits & METHOD_SIGNATURE_POLYMORPHIC) // A call site never runs one, so the caller is reflection or JNI.
    return throw_new(t, JDK_UNSUPPORTED_OPERATION_EXCEPTION, "%s.%.*s cannot be invoked reflectively",
                     strrchr(method->holder->binary_name, '.') + 1, SYMBOL_ARGS(method_name(method)));
  const Method *wrapper = agents_wrapper_of(method);
  TRY(find_symbol(t, method, method_name(method), function));
  TRY(*function || !wrapper || find_symbol(t, method, method_name(wrapper), function));
  if (*function)
    return true;
  AUTO_FREE char *text = method_to_text(method);
  return throw_new(t, JDK_UNSATISFIED_LINK_ERROR, "'%s'", text);
}

// ---- Calling

static Word argument_word(BasicType type, Slot *argument) {
  if (type == TYPE_REFERENCE)
    return (Word)jni_object((Handle){&argument->ref});
  return type_slot_count(type) == 2 ? argument->bits : (Word)argument->i;
}

// libffi reads each argument from the start of its word, which is where a little-endian machine has the low bytes.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arguments are passed as little-endian words");

__attribute__((noinline)) static Word call_through_ffi(ffi_cif *signature, void *function, Word *words) {
  void *addresses[MAX_WORDS];
  for (unsigned i = 0; i < signature->nargs; i++)
    addresses[i] = &words[i];
  Word result = 0;
  ffi_call(signature, FFI_FN(function), &result, addresses);
  return result;
}

// Moves the floating-point arguments out from among the words.
static Word call_with_floats(const Method *method, const NativeBinding *binding, void *function, Word *w) {
  Slot f[4] = {0}, *next_float = f;
  for (uint32_t i = 0, next_word = 2; i < binding->parameter_count; i++)
    *(is_floating(binding->parameters[i]) ? &next_float++->bits : &w[next_word++]) = w[2 + i];
#define MIXED_ARGUMENTS w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], f[0].d, f[1].d, f[2].d, f[3].d
  return is_floating(method->result_type) ? (Slot){.d = ((FloatingFunction *)function)(MIXED_ARGUMENTS)}.bits
                                          : ((MixedFunction *)function)(MIXED_ARGUMENTS);
}

// A function may leave anything in the part of the register that its result does not fill.
static Slot result_slot(BasicType type, Word word) {
  switch (type) {
  case TYPE_BOOLEAN: return (Slot){.i = (uint8_t)word != 0};
  case TYPE_BYTE: return (Slot){.i = (int8_t)word};
  case TYPE_CHAR: return (Slot){.i = (uint16_t)word};
  case TYPE_SHORT: return (Slot){.i = (int16_t)word};
  case TYPE_REFERENCE: return (Slot){.ref = jni_ref((jobject)word)};
  default: return (Slot){.bits = word};
  }
}

__attribute__((always_inline)) static inline bool call_function(Thread *t, const Method *method,
                                                                const NativeBinding *binding, void *function,
                                                                Slot *arguments, Slot *result, bool checked) {
  LOCAL_FRAME(frame, t);
  Word w[MAX_WORDS];
  memset(w, 0, DIRECT_WORDS * sizeof *w);
  w[0] = (Word)&t->env;
  w[1] = (Word)(method->flags & ACC_STATIC ? handle_of(&frame.scope, class_mirror(method->holder)).slot
                                           : &arguments++->ref);
  for (uint32_t i = 0; i < binding->parameter_count; arguments += type_slot_count(binding->parameters[i++]))
    w[2 + i] = argument_word(binding->parameters[i], arguments);
  uint32_t outer_pins = t->pins.count;
  for (uint32_t i = 1; checked && i < 2 + binding->parameter_count; i++)
    if (i == 1 || binding->parameters[i - 2] == TYPE_REFERENCE)
      w[i] = (Word)jni_checks_pass(t, (jobject)w[i]);
  if (checked)
    jni_checks_cross(t, NULL);

  thread_enter_native(t);
  Word word = binding->signature     ? call_through_ffi(binding->signature, function, w)
              : binding->is_floating ? call_with_floats(method, binding, function, w)
                                     : ((DirectFunction *)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]);
  thread_leave_native(t);

  if (checked)
    jni_checks_cross(t, method->result_type == TYPE_REFERENCE && !thread_has_exception(t) ? (jobject)word : NULL);
  if (UNLIKELY(t->pins.count > outer_pins))
    pins_outlive_call(t, outer_pins);
  TRY(!thread_has_exception(t));
  if (method->result_type != TYPE_VOID)
    *result = result_slot(method->result_type, word);
  return true;
}

__attribute__((noinline)) static bool bind_and_invoke(Thread *t, Method *method, Slot *arguments, Slot *result) {
  NativeBinding *binding = binding_of(method);
  if (!binding->builtin && !binding->function && !binding->checked) {
    void *function = NULL;
    TRY(find_function(t, method, &function));
    native_register(method, function);
  }
  void *checked = binding->builtin ? NULL : binding->checked;
  return checked ? call_function(t, method, binding, checked, arguments, result, true)
                 : native_invoke(t, method, arguments, result);
}

bool native_invoke(Thread *t, Method *method, Slot *arguments, Slot *result) {
  const NativeBinding *binding = method->native;
  if (binding && binding->builtin)
    return binding->builtin(t, arguments, result);
  void *function = binding ? binding->function : NULL;
  if (UNLIKELY(!function))
    return bind_and_invoke(t, method, arguments, result);
  return call_function(t, method, binding, function, arguments, result, false);
}
