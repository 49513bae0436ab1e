// The finder asks while the world is stopped, and by names where a heap dump would have to.
#include "vm/diagnostics/leak_host.h"

#include "gc/base/lock.h"
#include "profiler/leaks/java_names.h"
#include "profiler/leaks/ledger.h"
#include "profiler/leaks/live_graph.h"
#include "vm/diagnostics/describe.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/threads/thread.h"
#include "vm/runtime/upcalls.h"
#include "vm/virtual_threads/saved_stack.h"
#include "vm/virtual_threads/virtual_thread.h"

enum { LONGEST_STRING = 200, LEAST_TASKS = 3, WAITING_DEPTH = 12 };

// A Method keeps its address through a redefinition, so the key has that of its bytecode too.
static void list_frames(GcMutator *mutator, bool may_cut, CodePoints *out) {
  size_t end = MOST_CODE_POINTS;
  out->count = 0;
  for (FrameWalker w = frame_walker_start(&((Thread *)mutator)->stack); out->count < end && frame_walker_next(&w);) {
    if (w.method->traits & METHOD_HIDDEN)
      continue;
    uint64_t key = hash_mix(hash_mix(0, (uintptr_t)w.method), (uintptr_t)w.method->bytecode + w.bci);
    out->items[out->count++] = (CodePoint){key, (uintptr_t)w.method, w.bci};
    if (may_cut && out->count + ORIGINS_CALLERS < end && describe_owner(w.method->holder) == OWNER_PROGRAM)
      end = out->count + ORIGINS_CALLERS;
  }
  out->is_cut = out->count == end && end < MOST_CODE_POINTS;
}

static RecordedStackFrame describe_point(CodePoint point, FrameDescription *room) {
  return describe_frame((const Method *)point.method, point.position, room);
}

const StackReader leak_host_stacks = {list_frames, describe_point};

// ---- Roots

// The native method that made each JNI global reference, by its slot. Methods unload, so it keeps their names.
static Lock makers_lock = LOCK_OF_RANK(LEAK_SAMPLES);
static Table makers, maker_names;
static Bump maker_memory;

static Text name_of(const Method *method) {
  return text_format("%s.%.*s", method->holder->binary_name, SYMBOL_ARGS(method_name(method)));
}

void leaks_global_reference_made(const Thread *t, const GcRef *slot) {
  if (!ledger_is_open())
    return;
  FrameWalker walker = frame_walker_start(&t->stack);
  const Method *method = frame_walker_next(&walker) ? walker.method : NULL;
  uint64_t key = method ? text_hash(method->key, method->holder->binary_name) : 0;
  lock_take(&makers_lock);
  char *name = table_get(&maker_names, key);
  if (!name) {
    Text text = method ? name_of(method) : text_format("a thread of native code");
    size_t size_bytes = strlen(text.chars) + 1;
    table_put(&maker_names, key, name = memcpy(bump_allocate(&maker_memory, size_bytes), text.chars, size_bytes));
  }
  table_put(&makers, (uintptr_t)slot, name);
  lock_release(&makers_lock);
}

void leak_host_forget_references(void) {
  table_clear(&makers);
  table_clear(&maker_names);
  bump_free(&maker_memory);
}

static const void *root_detail(const GcRoot *root, const GcRef *slot) {
  return root->kind == GC_ROOT_STACK    ? root->detail
         : root->kind == GC_ROOT_HANDLE ? table_get(&makers, (uintptr_t)slot)
                                        : NULL;
}

static Text name_root(const GcRoot *root, const void *detail) {
  if (root->kind == GC_ROOT_THREAD)
    return text_format("parked in %s", name_of(detail).chars);
  return root->kind == GC_ROOT_STACK ? text_format("local variable in %s", name_of(detail).chars)
                                     : text_format("%s made by %s", root->name, (const char *)detail);
}

static GcRef thread_object_of(const GcMutator *mutator) {
  const Thread *thread = (const Thread *)mutator;
  return thread->stack.floor ? thread->current : thread->object;
}

static GcRef idle_on(const GcRef *slot) {
  const Thread *thread = (const Thread *)((const char *)slot - offsetof(Thread, object));
  FrameWalker walker = frame_walker_start(&thread->stack);
  for (int depth = 0; thread->waited_count >= LEAST_TASKS && depth < WAITING_DEPTH && frame_walker_next(&walker);
       depth++)
    if (java_takes_task(walker.method->holder->binary_name, method_name(walker.method).bytes,
                        method_name(walker.method).length))
      return *(GcRef *)jdk_field_address(*slot, JDK_THREAD_PARK_BLOCKER);
  return GC_NULL;
}

// ---- Parked virtual threads

typedef struct {
  LiveGraph *live;
  HeapRootVisitor *visitor;
} FrameRelay;

static void relay(const FrameRelay *to, GcRef object, GcRootKind kind, const Method *method) {
  HeapRoot root = {HEAP_ROOT_STACK, live_graph_name_root(to->live, &(GcRoot){.kind = kind}, method), GC_NULL};
  to->visitor->visit(to->visitor, object, &root);
}

static void relay_register(void *state, GcRef object, const Method *method) {
  relay(state, object, GC_ROOT_STACK, method);
}

static void visit_frames(const HeapGraph *graph, HeapRef object, HeapRootVisitor *visitor) {
  FrameRelay to = {(LiveGraph *)graph, visitor};
  if (object_is_a(object, JDK_CONTINUATION) && saved_stack_exists(object))
    saved_stack_visit(object, relay_register, &to);
  GcRef continuation = virtual_thread_saved_continuation(object);
  if (continuation == GC_NULL)
    return;
  JavaStack frames = saved_stack_frames(continuation);
  for (FrameWalker w = frame_walker_start(&frames); frame_walker_next(&w);)
    if (!(w.method->traits & METHOD_HIDDEN) && !w.method->holder->trusted) {
      relay(&to, continuation, GC_ROOT_THREAD, w.method);
      return;
    }
}

// ---- Classes and objects

static GcTypeId class_of_object(GcRef mirror) {
  const Class *class = class_of(mirror) == jdk_loaded_class(JDK_CLASS) ? class_from_mirror(mirror) : NULL;
  return class ? class->id : 0;
}

static HeapRef loader_of_type(const HeapGraph *, HeapTypeId type) {
  const Class *class = class_table[live_graph_type_id(type)];
  return class && !class->loader->permanent ? loader_object(class->loader) : GC_NULL;
}

// Only a class that could be unloaded has an arena of its own to give back.
static uint64_t metadata_bytes(const HeapGraph *, HeapTypeId type) {
  const Class *class = class_table[live_graph_type_id(type)];
  return class->permanent || class->kind != KIND_INSTANCE ? 0 : class->arena->bump.size_bytes;
}

static uint64_t buffer_bytes(const HeapGraph *, HeapRef buffer) {
  bool is_owner = *(GcRef *)jdk_field_address(buffer, JDK_DIRECT_BYTE_BUFFER_CLEANER) != GC_NULL;
  return is_owner ? *(int32_t *)jdk_field_address(buffer, JDK_BUFFER_CAPACITY) : 0;
}

static bool is_primitive_field(const Field *field) {
  return !(field->flags & ACC_STATIC) && field->type != TYPE_REFERENCE;
}

static uint64_t bits_of(GcRef object, const Field *field) {
  return load_typed((const uint8_t *)gc_address(object) + field->offset_bytes, field->type, __ATOMIC_RELAXED);
}

static bool number(const HeapGraph *, HeapRef object, const char *name, int64_t *out) {
  for (const Class *class = class_of(object); class; class = class->super) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
      if (is_primitive_field(field) && symbol_equals(field_name(field), symbol_of(name))) {
        *out = field->type == TYPE_INT ? (int32_t)bits_of(object, field) : (int64_t)bits_of(object, field);
        return true;
      }
    }
  }
  return false;
}

static Text primitives(const HeapGraph *, HeapRef object) {
  Text text = {""};
  for (const Class *class = class_of(object); class; class = class->super)
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
      if (is_primitive_field(field))
        text = text_format("%s%s%.*s=%s", text.chars, *text.chars ? ", " : "", SYMBOL_ARGS(field_name(field)),
                           text_primitive(field_descriptor(field).bytes[0], bits_of(object, field)).chars);
  return text;
}

static Text string(const HeapGraph *, HeapRef object) {
  Text text = {""};
  if (class_of(object) != jdk_loaded_class(JDK_STRING))
    return text;
  StringView view = string_view(object);
  string_view_to_utf8(string_view_slice(view, 0, view.length < LONGEST_STRING ? view.length : LONGEST_STRING),
                      text.chars);
  return text;
}

void leak_host_install(void) {
  static LiveHost host = {
      .class_of_object = class_of_object,
      .root_detail = root_detail,
      .name_root = name_root,
      .thread_object = thread_object_of,
      .idle_on = idle_on,
      .queries = {.loader = loader_of_type,
                  .buffer_bytes = buffer_bytes,
                  .number = number,
                  .string = string,
                  .primitives = primitives,
                  .visit_frames = visit_frames,
                  .metadata_bytes = metadata_bytes},
  };
  host.class_type = jdk_loaded_class(JDK_CLASS)->id;
  live_graph_set_host(&host);
}
