// Linking (JVMS 5.4) and initialization (JVMS 5.5).
//
// Linking changes nothing but the state, so threads that race to link a class just both verify it. One mutex and a
// few conditions stand for the initialization locks of all classes: they are held only to change a state.
#include "vm/runtime/classes/class.h"

#include "gc/base/lock.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/dispatch.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"
#include "vm/runtime/verifier/verifier.h"

static Lock lock = LOCK_OF_RANK(CLASS_INITIALIZATION);

// A thread that waits for one class should not wake for each of the others.
static pthread_cond_t *finished(const Class *class) {
  enum { COUNT = 32 };
  static pthread_cond_t conditions[COUNT] = {[0 ... COUNT - 1] = PTHREAD_COND_INITIALIZER};
  return &conditions[class->id % COUNT];
}

bool class_check_depth(Thread *t) {
  return (uintptr_t)__builtin_frame_address(0) >= t->stack.c_stack_limit || throw_stack_overflow(t);
}

bool class_link(Thread *t, Class *class) {
  if (class->state != CLASS_LOADED)
    return true;
  TRY(class_check_depth(t) && (!class->super || class_link(t, class->super)));
  for (uint32_t i = 0; i < class->interface_count; i++)
    TRY(class_link(t, class->interfaces[i]));
  TRY(verifier_verify(t, &class->first_file));
  TRY(dispatch_impose_constraints(t, class));
  atomic_compare_exchange_strong(&class->state, &(ClassState){CLASS_LOADED}, CLASS_LINKED);
  return true;
}

static bool set_constant_value(Thread *t, const Field *field, uint32_t index) {
  const Class *class = field->holder;
  if (field->type != TYPE_REFERENCE) {
    Slot value = constant_pool_number(class->file, index);
    value.bits &= field->type == TYPE_BOOLEAN ? 1 : UINT64_MAX;
    store_typed(object_at(class_mirror(class), field->offset_bytes), field->type, value, __ATOMIC_RELAXED);
    return true;
  }
  HANDLE_SCOPE(scope, t);
  Handle string = handle_new(&scope);
  TRY(string_of_symbol(t, constant_pool_symbol(class->file, index), string));
  gc_store(object_at(class_mirror(class), field->offset_bytes), handle_get(string));
  return true;
}

static bool set_constant_values(Thread *t, const Class *class) {
  for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
    Bytes value = field->flags & ACC_STATIC ? field_attribute(field, "ConstantValue") : (Bytes){0};
    TRY(!value.start || set_constant_value(t, field, read_u2(value.start)));
  }
  return true;
}

// Those with default methods, each after its own superinterfaces. An interface can be reached by exponentially many
// paths, so `seen` has a flag for each entry in the itable of `class`.
static bool initialize_superinterfaces(Thread *t, const Class *class, const Class *from, bool *seen) {
  for (uint32_t i = 0; i < from->interface_count; i++) {
    Class *interface = from->interfaces[i];
    bool *flag = &seen[class_find_interface(class, interface) - class->itable];
    if (*flag)
      continue;
    *flag = true;
    TRY(class_check_depth(t) && initialize_superinterfaces(t, class, interface, seen) &&
        (!interface->has_defaults || class_initialize(t, interface)));
  }
  return true;
}

// Keeps an account of the pending exception, which becomes the cause of later errors. It is a new object that has the
// trace only as text, so that it keeps no class loaded.
static bool note_failure(Thread *t, Class *class, Handle exception) {
  HANDLE_SCOPE(scope, t);
  GcRef detail = field_get_reference(exception, JDK_THROWABLE_DETAIL_MESSAGE);
  AUTO_FREE char *message = detail == GC_NULL ? NULL : string_to_utf8(detail);
  AUTO_FREE char *thread = thread_name(t);
  throw_new(t, JDK_EXCEPTION_IN_INITIALIZER_ERROR, "Exception %s%s%s [in thread \"%s\"]",
            class_of(handle_get(exception))->binary_name, message ? ": " : "", message ? message : "", thread);
  TRY(exception_is(t, JDK_EXCEPTION_IN_INITIALIZER_ERROR));
  Value account[] = {{.l = handle_new(&scope)}, {.l = handle_new(&scope)}};
  exception_take(t, account[0].l);
  return jdk_call(t, JDK_THROWABLE_GET_STACK_TRACE, &(Value){.l = exception}, &account[1]) &&
         jdk_call(t, JDK_THROWABLE_SET_STACK_TRACE, account, NULL) &&
         class_add_constant(t, class, account[0].l, &class->failure_constant);
}

static bool fail(Thread *t, Class *class) {
  HANDLE_SCOPE(scope, t);
  bool is_error = exception_is(t, JDK_ERROR);
  Value arguments[] = {{.l = handle_new(&scope)}, {.l = handle_new(&scope)}};
  Handle wrapper = arguments[0].l, exception = arguments[1].l;
  exception_take(t, exception);
  class->failure_constant = -1;
  if (t->object == GC_NULL || !note_failure(t, class, exception))
    exception_clear(t);
  if (is_error)
    return throw_object(t, exception);
  return jdk_construct(t, JDK_INITIALIZER_ERROR_NEW, arguments) && throw_object(t, wrapper);
}

static bool throw_erroneous(Thread *t, const Class *class) {
  t->exception = class->failure_constant < 0 ? GC_NULL : class_constant(class, class->failure_constant);
  return throw_caused(t, JDK_NO_CLASS_DEF_FOUND_ERROR, "Could not initialize class %s", class->binary_name);
}

static bool run_initializers(Thread *t, Class *class) {
  TRY(set_constant_values(t, class));
  if (!class_is_interface(class) && class->super) {
    AUTO_FREE bool *seen = memory_allocate(class->itable_mask + 1, sizeof *seen);
    TRY(class_initialize(t, class->super) && initialize_superinterfaces(t, class, class, seen));
  }
  Method *initializer = class_declared_method(class, symbol_of("<clinit>"), symbol_of("()V"));
  return !initializer || call_method(t, initializer, NULL, NULL);
}

// Waits for any other thread, and returns the state then. If that is CLASS_LINKED, the work is now this thread's.
static ClassState claim(Thread *t, Class *class) {
  thread_take_lock(t, &lock);
  while (class->state == CLASS_INITIALIZING && class->initializing_thread != t)
    thread_wait_condition(t, finished(class), &lock);
  ClassState state = class->state;
  if (state == CLASS_LINKED) {
    class->initializing_thread = t;
    class->state = CLASS_INITIALIZING;
  }
  lock_release(&lock);
  return state;
}

bool class_initialize(Thread *t, Class *class) {
  if (class_is_initialized(class))
    return true;
  HANDLE_SCOPE(scope, t);
  handle_of(&scope, class_mirror(class));
  TRY(class_link(t, class) && class_check_depth(t));
  ClassState state = claim(t, class);
  if (state != CLASS_LINKED)
    return state != CLASS_ERRONEOUS || throw_erroneous(t, class);

  bool succeeded = run_initializers(t, class) || fail(t, class);
  thread_take_lock(t, &lock);
  class->initializing_thread = NULL;
  class->state = succeeded ? CLASS_INITIALIZED : CLASS_ERRONEOUS;
  pthread_cond_broadcast(finished(class));
  lock_release(&lock);
  return succeeded;
}
