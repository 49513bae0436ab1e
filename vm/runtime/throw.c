// Most exceptions are made as Java code would make them, by a constructor. The two errors that mean there is no room
// for that are made without one, and those for a full heap are made in advance.
#include "vm/runtime/throw.h"

#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/stack_trace.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/upcalls.h"

// Each reserve but the last is thrown once, with a stack trace. The last has none, and serves from then on.
enum { TRACED_RESERVES = 4 };
static Handle reserves[TRACED_RESERVES + 1];
static _Atomic uint64_t reserves_used;

static const char HEAP_SPACE[] = "Java heap space";

bool throw_object(Thread *t, Handle throwable) {
  t->exception = handle_get(throwable);
  return false;
}

bool exception_is(const Thread *t, JdkClass class) { return object_is_a(t->exception, class); }
void exception_clear(Thread *t) { t->exception = GC_NULL; }

void exception_take(Thread *t, Handle out) {
  handle_set(out, t->exception);
  exception_clear(t);
}

static bool can_throw(void) { return reserves[TRACED_RESERVES].slot != NULL; }

bool throw_with_cause(Thread *t, Class *class, const char *message, Handle cause) {
  if (!can_throw())
    fatal_at_start("%s: %s", class->binary_name, message ? message : "");
  exception_clear(t);
  HANDLE_SCOPE(scope, t);
  Handle throwable = handle_new(&scope), text = handle_new(&scope);
  const char *descriptor = message ? "(Ljava/lang/String;)V" : "()V";
  Method *constructor = class_declared_method(class, symbol_of("<init>"), symbol_of(descriptor));
  if (!constructor)
    return throw_new(t, JDK_NO_SUCH_METHOD_ERROR, "%s: method '<init>%s' not found", class->binary_name, descriptor);
  TRY(object_instantiate(t, class, throwable));
  if (message)
    TRY(string_new(t, message, text));
  TRY(call_method(t, constructor, (Value[]){{.l = throwable}, {.l = text}}, NULL));
  if (!handle_is_null(cause))
    field_set_reference(throwable, JDK_THROWABLE_CAUSE, cause);
  return throw_object(t, throwable);
}

bool throw_instance_of(Thread *t, Class *class, const char *message) {
  return throw_with_cause(t, class, message, handle_null());
}

__attribute__((format(printf, 4, 0))) static bool throw_formatted(Thread *t, JdkClass id, Handle cause,
                                                                  const char *format, va_list arguments) {
  AUTO_FREE char *message = format ? memory_format_list(format, arguments) : NULL;
  exception_clear(t);
  Class *class;
  return jdk_class(t, id, &class) && throw_with_cause(t, class, message, cause);
}

bool throw_new(Thread *t, JdkClass class, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  throw_formatted(t, class, handle_null(), format, arguments);
  va_end(arguments);
  return false;
}

bool throw_caused(Thread *t, JdkClass class, const char *format, ...) {
  HANDLE_SCOPE(scope, t);
  va_list arguments;
  va_start(arguments, format);
  throw_formatted(t, class, handle_of(&scope, t->exception), format, arguments);
  va_end(arguments);
  return false;
}

bool throw_null_pointer(Thread *t) { return throw_new(t, JDK_NULL_POINTER_EXCEPTION, NULL); }

bool throw_class_cast(Thread *t, Class *from, Class *to) {
  AUTO_FREE char *origins = module_describe_classes(from, to);
  return throw_new(t, JDK_CLASS_CAST_EXCEPTION, "class %s cannot be cast to class %s (%s)", from->binary_name,
                   to->binary_name, origins);
}

bool throw_array_index(Thread *t, int32_t index, int32_t length) {
  return throw_new(t, JDK_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "Index %d out of bounds for length %d", index, length);
}

// Throwable's methods allow for an instance whose constructor never ran.
static bool make_without_constructor(Thread *t, JdkClass id, const char *message, Handle out) {
  HANDLE_SCOPE(scope, t);
  Handle text = handle_new(&scope);
  if (message)
    TRY(string_new(t, message, text));
  TRY(object_new(t, jdk_loaded_class(id), out));
  field_set_reference(out, JDK_THROWABLE_DETAIL_MESSAGE, text);
  return true;
}

// An error that can strike anywhere may leave the bindings half changed. Without them, Java finds them on the stack.
static void forget_scoped_values(Thread *t) {
  if (t->object == GC_NULL || !jdk_has_field(JDK_THREAD_SCOPED_VALUE_BINDINGS))
    return;
  field_set_reference((Handle){&t->current}, JDK_THREAD_SCOPED_VALUE_BINDINGS, handle_null());
  field_set_reference(thread_object(t), JDK_THREAD_SCOPED_VALUE_CACHE, handle_null());
}

static bool throw_without_constructor(Thread *t, JdkClass id, const char *message) {
  if (!can_throw())
    fatal_at_start("%s", message ? message : "The stack is too small: raise -Xss");
  exception_clear(t);
  forget_scoped_values(t);
  HANDLE_SCOPE(scope, t);
  Handle error = handle_new(&scope);
  TRY(make_without_constructor(t, id, message, error) && throwable_fill_stack_trace(t, error));
  return throw_object(t, error);
}

bool throw_stack_overflow(Thread *t) { return throw_without_constructor(t, JDK_STACK_OVERFLOW_ERROR, NULL); }

bool throw_out_of_memory(Thread *t, const char *what) {
  leaks_out_of_other_memory(t);
  return throw_without_constructor(t, JDK_OUT_OF_MEMORY_ERROR, what);
}

// Does what the options ask for when a space is full.
static void react_to_exhaustion(Thread *t, const char *space) {
  static atomic_flag has_run_commands = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&has_run_commands)) {
    thread_enter_native(t);
    options_run_commands(&options.on_out_of_memory);
    thread_leave_native(t);
  }
  if (options.crash_on_out_of_memory)
    fatal("java.lang.OutOfMemoryError: %s", space);
  if (options.exit_on_out_of_memory) {
    fprintf(console_out(), "Terminating due to java.lang.OutOfMemoryError: %s\n", space);
    shutdown_halt(t, 3);
  }
}

bool throw_space_exhausted(Thread *t, const char *space) {
  heap_dump_on_full_space(t, space);
  react_to_exhaustion(t, space);
  return throw_out_of_memory(t, space);
}

bool throw_heap_exhausted(Thread *t) {
  if (!can_throw())
    fatal_at_start("Too small maximum heap");
  leaks_out_of_memory(t);
  react_to_exhaustion(t, HEAP_SPACE);
  forget_scoped_values(t);
  uint64_t index = reserves_used++;
  if (index >= TRACED_RESERVES)
    return throw_object(t, reserves[TRACED_RESERVES]);
  throwable_refill_stack_trace(t, handle_get(reserves[index]));
  throw_object(t, reserves[index]);
  global_handle_free(reserves[index]); // Its trace would keep classes loaded.
  return false;
}

bool throw_prepare_reserves(Thread *t) {
  Class *class;
  TRY(jdk_initialized_class(t, JDK_STACK_OVERFLOW_ERROR, &class));
  TRY(jdk_initialized_class(t, JDK_OUT_OF_MEMORY_ERROR, &class));
  for (size_t i = 0; i <= TRACED_RESERVES; i++) {
    Handle error = global_handle_new(GLOBAL_VM, GC_NULL);
    TRY(make_without_constructor(t, JDK_OUT_OF_MEMORY_ERROR, HEAP_SPACE, error));
    if (i < TRACED_RESERVES)
      TRY(throwable_reserve_stack_trace(t, error));
    reserves[i] = error;
  }
  return true;
}
