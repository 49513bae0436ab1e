// A redefinition first prepares a new version of each class: transformed, parsed, compared and verified. If any is
// refused, nothing changes. Then the code that has inlined their methods is withdrawn, and with the world stopped each
// Method takes its new body. A Method keeps its address, so dispatch tables, resolved constants, method handles and
// JNI's ids all stay right; the frames that are running go on with obsolete copies.
#include "profiler/leaks/sampler.h"
#include "vm/agents/environment.h"
#include "vm/interpreter/code_cache.h"
#include "vm/jni/entry.h"
#include "vm/runtime/classes/members.h"
#include "vm/runtime/classes/revision.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"
#include "vm/runtime/verifier/verifier.h"

enum { FREEING_BYTES = 256 << 10 }; // Old versions are looked at each time that so much has been replaced.

typedef struct Request {
  const Thread *thread;
  const jvmtiClassDefinition *definitions;
  uint32_t count;
  struct Request *next;
} Request;

bool class_is_modifiable(const Class *class) { return class->kind == KIND_INSTANCE && !class->hidden; }

// ---- One thread at a time changes a class, so that the last to transform it is also the last to replace it.

static Lock lock = LOCK_OF_RANK(REDEFINITIONS);
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static Request *requests;

static bool must_wait(const Request *request) {
  for (const Request *other = requests; other; other = other->next)
    for (uint32_t i = 0; other->thread != request->thread && i < other->count; i++)
      for (uint32_t j = 0; j < request->count; j++)
        if (jni_ref(other->definitions[i].klass) == jni_ref(request->definitions[j].klass))
          return true;
  return false;
}

static void begin(Thread *t, Request *request) {
  thread_take_lock(t, &lock);
  while (must_wait(request))
    thread_wait_condition(t, &finished, &lock);
  request->next = requests;
  requests = request;
  lock_release(&lock);
}

static void end(Thread *t, const Request *request) {
  thread_take_lock(t, &lock);
  Request **link = &requests;
  while (*link != request)
    link = &(*link)->next;
  *link = request->next;
  pthread_cond_broadcast(&finished);
  lock_release(&lock);
}

// ---- Preparing

static Bytes copy_bytes(Arena *arena, Bytes bytes) {
  return (Bytes){memcpy(arena_allocate(arena, bytes.length), bytes.start, bytes.length), bytes.length};
}

static jvmtiError take_error(Thread *t, jvmtiError usual) {
  jvmtiError error = exception_is(t, JDK_OUT_OF_MEMORY_ERROR) ? JVMTI_ERROR_OUT_OF_MEMORY : usual;
  exception_clear(t);
  return error;
}

// Makes the draft's file a version of `class`, with the methods in the class's order.
static ClassFile *adopt(Class *class, Class *draft, Bytes original) {
  static _Atomic uint32_t last_serial;
  ClassFile *file = draft->file;
  uint32_t *offsets = ARENA_NEW(file->arena, uint32_t, class->field_count + class->method_count);
  Method *methods = ARENA_NEW(file->arena, Method, class->method_count);
  for (uint32_t i = 0; i < class->field_count; i++)
    offsets[i] = draft->fields[i].file_offset;
  for (uint32_t i = 0; i < class->method_count; i++) {
    const Method *old = &class->methods[i], *new = members_matching_method(draft, old);
    offsets[class->field_count + i] = new->file_offset;
    memcpy(&methods[i], new, sizeof *new);
    methods[i].holder = class;
    methods[i].file_offset = old->file_offset;
    methods[i].vtable_index = old->vtable_index;
    methods[i].traits |= old->traits & (METHOD_RUNS_PRIVILEGED | METHOD_BINDS_SCOPED_VALUES | METHOD_DONT_INLINE);
  }
  file->class = class;
  file->methods = methods;
  file->revision = ARENA_NEW(file->arena, Revision, 1);
  *file->revision =
      (Revision){.serial = ++last_serial, .original = copy_bytes(file->arena, original), .member_offsets = offsets};
  return file;
}

static jvmtiError build(Thread *t, Class *class, const Transformed *given, Arena *arena, ClassFile **out) {
  Class *draft = ARENA_NEW(arena, Class, 1);
  *draft = (Class){.name = class->name,
                   .first_file.bytes = copy_bytes(arena, given->bytes),
                   .loader = class->loader,
                   .arena = arena,
                   .privileged = class->privileged};
  Refusal refusal = {0};
  if (!parser_parse(draft, &refusal)) {
    free(refusal.message);
    return refusal.exception == JDK_UNSUPPORTED_CLASS_VERSION_ERROR ? JVMTI_ERROR_UNSUPPORTED_VERSION
                                                                    : JVMTI_ERROR_INVALID_CLASS_FORMAT;
  }
  jvmtiError error = shape_compare(class, draft);
  if (error)
    return error;
  stand_ins_mark_changes(class, draft);
  *out = adopt(class, draft, given->original);
  if (!verifier_verify(t, *out))
    return take_error(t, JVMTI_ERROR_FAILS_VERIFICATION);
  return annotations_renumber(*out) ? JVMTI_ERROR_NONE : JVMTI_ERROR_INTERNAL;
}

static jvmtiError prepare(Thread *t, const jvmtiClassDefinition *wanted, Arena *arena, ClassFile **out) {
  HANDLE_SCOPE(scope, t);
  Class *class = jni_class(wanted->klass);
  if (class->state == CLASS_ERRONEOUS)
    return JVMTI_ERROR_INVALID_CLASS;
  if (!class_link(t, class))
    return take_error(t,
                      exception_is(t, JDK_VERIFY_ERROR) ? JVMTI_ERROR_FAILS_VERIFICATION : JVMTI_ERROR_INVALID_CLASS);
  if (!class->first_file.revision)
    class->first_file.revision = ARENA_NEW(class->arena, Revision, 1);

  __attribute__((cleanup(transformed_free)))
  Transformed file = {.bytes = {wanted->class_bytes, (uint32_t)wanted->class_byte_count}};
  if (!wanted->class_bytes) { // A copy, since a transformer may itself redefine the class.
    file.bytes = class->file->revision->original.start ? class->file->revision->original : class->file->bytes;
    file.bytes.start = file.buffers[0] =
        memcpy(memory_allocate(file.bytes.length, 1), file.bytes.start, file.bytes.length);
  }
  Handle domain = handle_of(&scope, field_get_reference(jni_handle(wanted->klass), JDK_CLASS_PROTECTION_DOMAIN));
  transform(t, &(Definition){.loader = class->loader, .name = class->name, .protection_domain = domain}, class,
            !wanted->class_bytes, &file);
  return build(t, class, &file, arena, out);
}

// ---- Replacing. The world is stopped.

static void replace_method(Method *method, const Method *new, Method *obsolete) {
  memcpy(method, new, sizeof *method);
  method->native = obsolete->native;
  // Calls that are linked to a leaf go on asking for one.
  method->leaf = obsolete->leaf && (new->traits &METHOD_CHANGED) ? leaf_declining : obsolete->leaf;
  if (obsolete->bytecode)
    return;
  method->code = new->bytecode ? NULL : obsolete->code;
  obsolete->code = NULL;
  if (obsolete->profile)
    code_cache_release(obsolete);
}

// Java keeps what reflection has found, of inherited members too, until this count changes.
static void outdate_reflection(const Class *class) {
  for (const Class *each = loader_first_class(); each; each = each->next)
    if (each->kind == KIND_INSTANCE && class_is_subtype(each, class))
      ++*(int32_t *)jdk_field_address(class_mirror(each), JDK_CLASS_REDEFINED_COUNT);
}

static void replace(ClassFile *file) {
  Class *class = file->class;
  ClassFile *old = class->file;
  Method *obsolete = ARENA_NEW(old->arena, Method, class->method_count);
  memcpy(obsolete, class->methods, class->method_count * sizeof *obsolete);
  code_cache_retire(class, obsolete);
  old->methods = obsolete;
  for (uint32_t i = 0; i < class->method_count; i++)
    replace_method(&class->methods[i], &file->methods[i], &obsolete[i]);
  file->methods = class->methods;
  file->revision->older = old;
  class->file = file;
  outdate_reflection(class);
}

// Reflection's natives read a class's attributes while they allocate and load classes.
static bool is_reflecting(const Thread *thread) {
  for (FrameWalker w = frame_walker_start(&thread->stack); frame_walker_next(&w);)
    if (w.method->flags & ACC_NATIVE && symbol_starts_with(method_name(w.method), "get") && w.method->holder->trusted &&
        (w.method->holder->well_known == JDK_CLASS || class_is_in(w.method->holder, JDK_REFLECTION_PACKAGE)))
      return true;
  return false;
}

static bool free_old_versions(void) {
  for (const Thread *each = threads_first(); each; each = each->next)
    TRY(!is_reflecting(each));
  for (const Class *class = loader_first_class(); class; class = class->next)
    for (ClassFile *file = class->file; file != &class->first_file; file = file->revision->older)
      file->running = false;
  code_cache_sweep();
  sampler_forget_code();
  for (const Class *class = loader_first_class(); class; class = class->next) {
    for (ClassFile *newer = class->file, *file;
         newer != &class->first_file && (file = newer->revision->older) != &class->first_file;) {
      if (file->running || file->revision->kept) {
        newer = file;
      } else {
        newer->revision->older = file->revision->older;
        revision_free(file);
      }
    }
  }
  return true;
}

static bool has_inlined_old_body(const Code *code) {
  for (uint32_t i = 1; i < code->scope_count; i++)
    if (code->scopes[i].method->traits & METHOD_BEING_REPLACED)
      return true;
  return false;
}

// Machine code calls leaves by their addresses, and has the smallest built in.
static bool has_old_body_or_leaf(const Code *code) { return code->compiled || has_inlined_old_body(code); }

// The classes of a freed version's lambdas go only at a full collection. One costs by the size of the heap, and so
// comes the more rarely the larger that is.
static bool is_time_to_unload(size_t freed_bytes) {
  static size_t since_bytes;
  bool is_due = (since_bytes += freed_bytes) >= FREEING_BYTES + gc_usage().old_bytes / 2;
  if (is_due)
    since_bytes = 0;
  return is_due;
}

static void commit(Thread *t, ClassFile *const *files, uint32_t count) {
  static size_t replaced_bytes;
  bool has_leaf = false;
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t j = 0; j < files[i]->class->method_count; j++) {
      has_leaf |= files[i]->class->methods[j].leaf != NULL;
      files[i]->class->methods[j].traits |= METHOD_BEING_REPLACED | METHOD_DONT_INLINE;
    }
  code_cache_withdraw(t, has_leaf ? has_old_body_or_leaf : has_inlined_old_body);
  threads_stop(t);
  compiler_hold();
  for (uint32_t i = 0; i < count; i++) {
    replace(files[i]);
    replaced_bytes += files[i]->arena->bump.size_bytes;
  }
  bool unloads = false;
  if (replaced_bytes >= FREEING_BYTES && free_old_versions()) {
    unloads = is_time_to_unload(replaced_bytes);
    replaced_bytes = 0;
  }
  compiler_continue();
  threads_resume(t);
  if (unloads)
    gc_collect(&t->mutator, GC_FULL, GC_CAUSE_EXTERNAL_MEMORY);
}

jvmtiError redefine_classes(Thread *t, const jvmtiClassDefinition *definitions, uint32_t count) {
  Request request = {t, definitions, count, NULL};
  AUTO_FREE ClassFile **files = memory_allocate(count, sizeof(ClassFile *));
  AUTO_FREE Arena **arenas = memory_allocate(count + 1, sizeof(Arena *));
  jvmtiError error = JVMTI_ERROR_NONE;
  begin(t, &request);
  for (uint32_t i = 0; i < count && !error; i++) {
    arenas[i] = memory_allocate(1, sizeof(Arena));
    arenas[i]->bump.chunk_bytes = ARENA_SMALL_CHUNK_BYTES;
    error = prepare(t, &definitions[i], arenas[i], &files[i]);
  }
  for (uint32_t i = 0; i < count && !error; i++)
    transform_open_module(t, files[i]->class);
  if (!error)
    commit(t, files, count);
  for (uint32_t i = 0; i < count && !error; i++)
    stand_ins_dismiss(t, jni_class(definitions[i].klass));
  for (uint32_t i = 0; error && arenas[i]; i++) {
    arena_free(arenas[i]);
    free(arenas[i]);
  }
  end(t, &request);
  return error;
}
