// A class file gets one word for each resolvable constant when it first resolves any. The word is set once, by
// whichever thread finishes first, and its low bits say what it holds: a Class, Field or Method; the index of an object
// among the class's constants; or the error that resolution must give for ever after (JVMS 5.4.3).
#include "vm/runtime/classes/constant_pool.h"

#include "vm/runtime/classes/access.h"
#include "vm/runtime/classes/link.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/invoke_constants.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"

typedef uintptr_t Entry; // 0 while unresolved.

enum { ENTRY_POINTER, ENTRY_OBJECT, ENTRY_FAILURE, ENTRY_KIND_MASK = 3, ENTRY_KIND_BITS = 2 };

// An exception without its stack trace, which would keep the classes in it from unloading.
typedef struct Failure {
  Class *class;
  const char *message;
  const struct Failure *cause;
} Failure;

static uint32_t entry_number(const ClassFile *file, uint32_t index) {
  return file->offset_mask == UINT16_MAX ? file->constant_offsets[index] >> 16 : index;
}

static Entry entry_at(const ClassFile *file, uint32_t index) {
  _Atomic Entry *entries = atomic_load_explicit(&file->resolved, memory_order_acquire);
  return entries ? atomic_load_explicit(&entries[entry_number(file, index)], memory_order_acquire) : 0;
}

static void *pointer_at(const ClassFile *file, uint32_t index) {
  Entry entry = entry_at(file, index);
  return (entry & ENTRY_KIND_MASK) == ENTRY_POINTER ? (void *)entry : NULL;
}

// Returns the entry that stands.
static Entry set_entry(ClassFile *file, uint32_t index, Entry entry) {
  if (!file->resolved)
    atomic_compare_exchange_strong(&file->resolved, &(_Atomic Entry *){NULL},
                                   ARENA_NEW(file->arena, _Atomic Entry, file->resolvable_count));
  _Atomic Entry *entries = atomic_load(&file->resolved);
  Entry earlier = 0;
  return atomic_compare_exchange_strong(&entries[entry_number(file, index)], &earlier, entry) ? entry : earlier;
}

// ---- Failures

static const Failure *failure_of(Arena *arena, GcRef exception, bool with_cause) {
  Failure *failure = ARENA_NEW(arena, Failure, 1);
  for (failure->class = class_of(exception); !failure->class->permanent;)
    failure->class = failure->class->super;
  failure->message = string_copy_to_arena(arena, *(GcRef *)jdk_field_address(exception, JDK_THROWABLE_DETAIL_MESSAGE));
  GcRef cause = *(GcRef *)jdk_field_address(exception, JDK_THROWABLE_CAUSE);
  if (with_cause && cause != GC_NULL && cause != exception)
    failure->cause = failure_of(arena, cause, false);
  return failure;
}

static bool throw_failure(Thread *t, const Failure *failure) {
  HANDLE_SCOPE(scope, t);
  Handle cause = handle_new(&scope);
  if (failure->cause) {
    throw_failure(t, failure->cause);
    exception_take(t, cause);
  }
  return throw_with_cause(t, failure->class, failure->message, cause);
}

typedef bool Resolver(Thread *t, ClassFile *file, uint32_t index, Entry *out);

// Gives an entry that is no failure, running `resolver` if there is none yet.
static bool resolve(Thread *t, ClassFile *file, uint32_t index, Resolver *resolver, Entry *out) {
  *out = entry_at(file, index);
  if (!*out) {
    Entry entry = 0;
    if (!resolver(t, file, index, &entry)) {
      TRY(exception_is(t, JDK_LINKAGE_ERROR));
      entry = (Entry)failure_of(file->arena, t->exception, true) | ENTRY_FAILURE;
    }
    *out = set_entry(file, index, entry);
    if (*out == entry)
      return !thread_has_exception(t);
    exception_clear(t);
  }
  return (*out & ENTRY_KIND_MASK) != ENTRY_FAILURE || throw_failure(t, (const Failure *)(*out - ENTRY_FAILURE));
}

// ---- Classes

static bool find_class(Thread *t, ClassFile *file, uint32_t index, Entry *out) {
  Class *found = file->class; // A hidden class can name itself only so.
  if (index != file->this_index)
    TRY(loader_load(t, file->class->loader, constant_pool_symbol(file, index), &found) &&
        access_check_class(t, file->class, found));
  *out = (Entry)found;
  return true;
}

bool constant_pool_resolve_class(Thread *t, ClassFile *file, uint32_t index, Class **out) {
  Entry entry;
  TRY(resolve(t, file, index, find_class, &entry));
  *out = (Class *)entry;
  return true;
}

Class *constant_pool_peek_class(const ClassFile *file, uint32_t index) {
  return index == file->this_index ? file->class : pointer_at(file, index);
}

// ---- Fields and methods. Once the class is resolved, failing again gives the same error, so none is kept.

static bool request_member(Thread *t, ClassFile *file, uint32_t index, LinkRequest *out) {
  MemberRef member = constant_pool_member(file, index);
  *out = (LinkRequest){.accessor = file->class, .name = member.name, .descriptor = member.descriptor};
  return constant_pool_resolve_class(t, file, member.class_index, &out->class);
}

static bool is_static_access(Opcode opcode) { return opcode == OP_GETSTATIC || opcode == OP_PUTSTATIC; }

typedef enum { FIELD_FITS, WRONG_STATICNESS, FINAL_IN_OTHER_CLASS, FINAL_IN_OTHER_METHOD } FieldFit;

static FieldFit fit_field(const Method *caller, Opcode opcode, const Field *field) {
  if (is_static_access(opcode) != ((field->flags & ACC_STATIC) != 0))
    return WRONG_STATICNESS;
  if (!(field->flags & ACC_FINAL) || opcode == OP_GETSTATIC || opcode == OP_GETFIELD)
    return FIELD_FITS;
  if (field->holder != caller->holder)
    return FINAL_IN_OTHER_CLASS;
  bool in_initializer = caller->traits & (opcode == OP_PUTSTATIC ? METHOD_CLASS_INITIALIZER : METHOD_CONSTRUCTOR);
  return in_initializer || caller->file->major_version < 53 ? FIELD_FITS : FINAL_IN_OTHER_METHOD;
}

Field *constant_pool_peek_field(const Method *caller, Opcode opcode, uint32_t index) {
  Field *field = pointer_at(caller->file, index);
  return field && fit_field(caller, opcode, field) == FIELD_FITS ? field : NULL;
}

bool constant_pool_resolve_field(Thread *t, const Method *caller, Opcode opcode, uint32_t index, Field **out) {
  if ((*out = constant_pool_peek_field(caller, opcode, index)))
    return true;
  LinkRequest request;
  TRY(request_member(t, caller->file, index, &request) && link_field(t, &request, out));
  set_entry(caller->file, index, (Entry)*out);
  const char *kind = is_static_access(opcode) ? "static" : "non-static", *class_name = request.class->binary_name;
  switch (fit_field(caller, opcode, *out)) {
  case WRONG_STATICNESS:
    return throw_new(t, JDK_INCOMPATIBLE_CLASS_CHANGE_ERROR, "Expected %s field %s.%.*s", kind, class_name,
                     SYMBOL_ARGS(request.name));
  case FINAL_IN_OTHER_CLASS:
    return throw_new(
        t, JDK_ILLEGAL_ACCESS_ERROR,
        "Update to %s final field %s.%.*s attempted from a different class (%s) than the field's declaring class", kind,
        class_name, SYMBOL_ARGS(request.name), caller->holder->binary_name);
  case FINAL_IN_OTHER_METHOD:
    return throw_new(
        t, JDK_ILLEGAL_ACCESS_ERROR,
        "Update to %s final field %s.%.*s attempted from a different method (%.*s) than the initializer method %s ",
        kind, class_name, SYMBOL_ARGS(request.name), SYMBOL_ARGS(method_name(caller)),
        is_static_access(opcode) ? "<clinit>" : "<init>");
  default: return true;
  }
}

Method *constant_pool_peek_method(const Method *caller, Opcode opcode, uint32_t index) {
  const ClassFile *file = caller->file;
  Method *method = pointer_at(file, index);
  if (!method)
    return NULL;
  return link_try_invocation(file->class, pointer_at(file, read_u2(constant_pool_body(file, index))), opcode, method);
}

bool constant_pool_resolve_method(Thread *t, const Method *caller, Opcode opcode, uint32_t index, Method **out) {
  if ((*out = constant_pool_peek_method(caller, opcode, index)))
    return true;
  LinkRequest request;
  TRY(request_member(t, caller->file, index, &request));
  if (class_is_interface(request.class) != (constant_pool_tag(caller->file, index) == CONSTANT_INTERFACE_METHODREF))
    return link_throw_wrong_kind(t, &request, opcode);
  TRY(link_method(t, &request, out));
  set_entry(caller->file, index, (Entry)*out);
  return link_invocation(t, &request, opcode, out);
}

// ---- Objects

static bool find_object(Thread *t, ClassFile *file, uint32_t index, Entry *out) {
  HANDLE_SCOPE(scope, t);
  Handle object = handle_new(&scope);
  int32_t constant;
  TRY(invoke_make_constant(t, file, index, object) && class_file_add_constant(t, file, object, &constant));
  *out = (Entry)constant << ENTRY_KIND_BITS | ENTRY_OBJECT;
  return true;
}

bool constant_pool_resolve_constant(Thread *t, ClassFile *file, uint32_t index, int32_t *out) {
  Entry entry;
  TRY(resolve(t, file, index, find_object, &entry));
  *out = (int32_t)(entry >> ENTRY_KIND_BITS);
  return true;
}

int32_t constant_pool_peek_constant(const ClassFile *file, uint32_t index) {
  Entry entry = entry_at(file, index);
  return (entry & ENTRY_KIND_MASK) == ENTRY_OBJECT ? (int32_t)(entry >> ENTRY_KIND_BITS) : -1;
}
