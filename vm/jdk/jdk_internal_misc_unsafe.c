// The natives of jdk.internal.misc.Unsafe other than its loads and stores, which are in unsafe_access.c.
//
// Java has checked the arguments. Slot 0 holds the Unsafe itself, and a long takes two slots.
#include "vm/base/clock.h"
#include "vm/diagnostics/acquisitions.h"
#include "vm/diagnostics/vm_events.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/leaves.h"
#include "vm/runtime/library/reflection.h"
#include "vm/runtime/loading/define.h"
#include "vm/runtime/threads/park.h"
#include "vm/runtime/throw.h"

#include <sched.h>
#include <unistd.h>

// The first thing that Unsafe's initializer does, and so the moment to fill in the constants that it reads next.
BUILTIN(register_natives) {
  HANDLE_SCOPE(scope, t);
  Class *class;
  TRY(jdk_initialized_class(t, JDK_UNSAFE_CONSTANTS, &class));
  Handle statics = handle_of(&scope, class_mirror(class));
  field_set_int(statics, JDK_UNSAFE_ADDRESS_SIZE, sizeof(void *));
  field_set_int(statics, JDK_UNSAFE_PAGE_SIZE, getpagesize());
  field_set_boolean(statics, JDK_UNSAFE_BIG_ENDIAN, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
  field_set_boolean(statics, JDK_UNSAFE_UNALIGNED_ACCESS, true);
  return true;
}

// ---- Memory

// The place that an object and the offset after it name.
static void *address_of(const Slot *base) {
  return unsafe_address((UnsafePlace){base[0].ref, base[1].bits, TYPE_BYTE});
}

BUILTIN(allocate_memory) {
  result->j = (intptr_t)acquisitions_reallocate(t, NULL, arguments[1].j);
  return true;
}

BUILTIN(reallocate_memory) {
  result->j = (intptr_t)acquisitions_reallocate(t, (void *)(intptr_t)arguments[1].j, arguments[3].j);
  return true;
}

BUILTIN(free_memory) {
  acquisitions_free((void *)(intptr_t)arguments[1].j);
  return true;
}

LEAF(set_memory) {
  memset(address_of(&arguments[1]), arguments[6].i, arguments[4].j);
  return true;
}

LEAF(copy_memory) {
  memmove(address_of(&arguments[4]), address_of(&arguments[1]), arguments[7].j);
  return true;
}

LEAVES(memory, RELEASES(17, 25), "jdk/internal/misc/Unsafe", {"setMemory0", NULL, set_memory},
       {"copyMemory0", NULL, copy_memory});

BUILTIN(copy_swap_memory) {
  size_t size_bytes = arguments[7].j, element_bytes = arguments[9].j;
  uint8_t *start = memmove(address_of(&arguments[4]), address_of(&arguments[1]), size_bytes);
  for (uint8_t *element = start; element < start + size_bytes; element += element_bytes)
    for (uint8_t *low = element, *high = element + element_bytes - 1; low < high; low++, high--) {
      uint8_t byte = *low;
      *low = *high;
      *high = byte;
    }
  return true;
}

// ---- Layout

static Class *class_argument(const Slot *arguments) { return class_from_mirror(arguments[1].ref); }

static bool offset_of_field(Thread *t, GcRef reflected, bool is_static, Slot *result) {
  TRY(reflection_check(t, reflected));
  const Field *field = reflection_field(reflected);
  result->j = field->offset_bytes;
  return is_static == ((field->flags & ACC_STATIC) != 0) || throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, NULL);
}

BUILTIN(object_field_offset) { return offset_of_field(t, arguments[1].ref, false, result); }
BUILTIN(static_field_offset) { return offset_of_field(t, arguments[1].ref, true, result); }

BUILTIN(static_field_base) {
  TRY(offset_of_field(t, arguments[1].ref, true, &(Slot){0}));
  result->ref = class_mirror(reflection_field(arguments[1].ref)->holder);
  return true;
}

BUILTIN(named_field_offset) {
  const Class *class = class_argument(arguments);
  AUTO_FREE char *name = string_to_utf8(arguments[2].ref);
  for (uint32_t i = 0; i < class->field_count; i++)
    if (symbol_is(field_name(&class->fields[i]), name)) {
      result->j = class->fields[i].offset_bytes;
      return true;
    }
  return throw_new(t, JDK_INTERNAL_ERROR, "%s has no field %s", class->binary_name, name);
}

static bool check_array_class(Thread *t, const Class *class) {
  return class_is_array(class) ||
         throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "%s is not an array class", class->binary_name);
}

BUILTIN(array_base_offset) {
  result->i = GC_ARRAY_ELEMENTS_OFFSET;
  return check_array_class(t, class_argument(arguments));
}

BUILTIN(array_index_scale) {
  TRY(check_array_class(t, class_argument(arguments)));
  result->i = 1 << type_size_shift(class_argument(arguments)->element_type);
  return true;
}

// ---- Classes and objects

BUILTIN(should_be_initialized) {
  const Class *class = class_argument(arguments);
  result->i = class->kind == KIND_INSTANCE && !class_is_initialized(class);
  return true;
}

BUILTIN(ensure_initialized) {
  Class *class = class_argument(arguments);
  return class->kind != KIND_INSTANCE || class_initialize(t, class);
}

OBJECT_BUILTIN(allocate_instance) {
  return arguments[1].ref == GC_NULL ? throw_null_pointer(t) : object_instantiate(t, class_argument(arguments), out);
}

// defineClass0(String name, byte[] file, int offset, int length, ClassLoader loader, ProtectionDomain domain)
BUILTIN(define_from_array) {
  int32_t offset = arguments[3].i, length = arguments[4].i;
  if (offset < 0 || offset > gc_array_length(arguments[2].ref) - length)
    return throw_new(t, JDK_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, NULL);
  AUTO_FREE uint8_t *file = memory_allocate(length, 1);
  memcpy(file, (uint8_t *)gc_array_elements(arguments[2].ref) + offset, length);
  AUTO_FREE char *name = arguments[1].ref == GC_NULL ? NULL : text_replace(string_to_utf8(arguments[1].ref), '.', '/');
  Definition definition = {.loader = loader_of(t, builtin_handle(&arguments[5])),
                           .name = name ? symbol_of(name) : (Symbol){0},
                           .file = {file, length},
                           .protection_domain = builtin_handle(&arguments[6])};
  Class *class;
  TRY(define_class(t, &definition, &class));
  result->ref = class_mirror(class);
  return true;
}

BUILTIN(throw_exception) {
  return arguments[1].ref == GC_NULL ? throw_null_pointer(t) : throw_object(t, builtin_handle(&arguments[1]));
}

// ---- Threads

BUILTIN(park) {
  int64_t pinned_nanos = t->current != t->object ? recorder_now_nanos() : 0;
  thread_park(t, arguments[1].i, arguments[2].j);
  if (pinned_nanos)
    vm_events_parked_while_pinned(t, pinned_nanos);
  return true;
}

BUILTIN(unpark) {
  thread_unpark(arguments[1].ref);
  return true;
}

BUILTIN(get_load_average) {
  result->i = getloadavg(gc_array_elements(arguments[1].ref), arguments[2].i);
  return true;
}

BUILTINS(unsafe, "jdk/internal/misc/Unsafe", {"registerNatives", NULL, register_natives},
         {"allocateMemory0", NULL, allocate_memory}, {"reallocateMemory0", NULL, reallocate_memory},
         {"freeMemory0", NULL, free_memory}, {"copySwapMemory0", NULL, copy_swap_memory},
         {"objectFieldOffset0", NULL, object_field_offset}, {"objectFieldOffset1", NULL, named_field_offset},
         {"staticFieldOffset0", NULL, static_field_offset}, {"staticFieldBase0", NULL, static_field_base},
         {"arrayBaseOffset0", NULL, array_base_offset}, {"arrayIndexScale0", NULL, array_index_scale},
         {"shouldBeInitialized0", NULL, should_be_initialized}, {"ensureClassInitialized0", NULL, ensure_initialized},
         {"allocateInstance", NULL, allocate_instance}, {"defineClass0", NULL, define_from_array},
         {"throwException", NULL, throw_exception}, {"park", NULL, park}, {"unpark", NULL, unpark},
         {"getLoadAverage0", NULL, get_load_average});

// ---- ScopedMemoryAccess

// The methods that check a scope and then use its memory are those with "Internal" or "Scoped" in their names.
static bool is_using_scoped_memory(const Thread *thread, const Class *scoped_access) {
  for (FrameWalker walker = frame_walker_start(&thread->stack); frame_walker_next(&walker);) {
    Symbol name = method_name(walker.method);
    if (walker.method->holder == scoped_access &&
        (memmem(name.bytes, name.length, "Internal", 8) || memmem(name.bytes, name.length, "Scoped", 6)))
      return true;
  }
  return false;
}

// Java has marked the scope, so no new access gets past its check. This waits out those that already have. It is
// enough to see each thread outside once, and they may never all be so together.
BUILTIN(close_scope) {
  const Class *scoped_access = class_of(arguments[0].ref);
  int64_t start_nanos = clock_monotonic_nanos();
  for (bool in_use = true; in_use; sched_yield()) {
    in_use = false;
    threads_stop(t);
    for (Thread *each = threads_first(); each; each = each->next) {
      if (each->unscoped_nanos <= start_nanos && !is_using_scoped_memory(each, scoped_access))
        each->unscoped_nanos = clock_monotonic_nanos();
      in_use |= each->unscoped_nanos <= start_nanos;
    }
    threads_resume(t);
  }
  result->i = true;
  return true;
}

BUILTINS(scoped, "jdk/internal/misc/ScopedMemoryAccess", {"registerNatives", NULL, builtin_nothing},
         {"closeScope0", NULL, close_scope});
