// Shapes are in a hash table, which threads read and add to without a lock. It loses entries and grows only in
// collections. A shape's chunk is old from the start, so young collections have nothing to do here.
#include "vm/virtual_threads/shape.h"

#include "gc/base/table.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/threads/reference_map.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

enum { FIRST_BUCKET_COUNT = 1024 };

static struct {
  Shape *_Atomic *buckets;
  uint32_t bucket_count; // A power of two.
  _Atomic uint32_t count;
} table;

#define FOR_EACH_SHAPE(shape) \
  for (uint32_t bucket_ = 0; bucket_ < table.bucket_count; bucket_++) \
    for (Shape * (shape) = table.buckets[bucket_]; (shape); (shape) = (shape)->next)

const Shape *shape_of(GcRef chunk) { return (const Shape *)field_get_long((Handle){&chunk}, JDK_STACK_CHUNK_SHAPE); }

static Shape *_Atomic *bucket_of(uint32_t hash) { return &table.buckets[hash & (table.bucket_count - 1)]; }

static void insert(Shape *shape) {
  shape->next = *bucket_of(shape->hash);
  while (!atomic_compare_exchange_weak(bucket_of(shape->hash), &shape->next, shape))
    continue;
}

// ---- Making one

typedef LIST_OF(uint32_t) Registers;

// Adds the registers of `frame`, of which those from `count` on belong to its callee.
static void classify(const Frame *frame, uint32_t start, uint32_t count, Registers *references, Registers *primitives) {
  AUTO_FREE RegisterContent *contents = memory_allocate(count + 1, sizeof *contents);
  reference_map_classify(frame, count, contents);
  for (uint32_t reg = 0; reg < count; reg++)
    if (contents[reg] != HOLDS_NOTHING)
      LIST_ADD(contents[reg] == HOLDS_REFERENCE ? references : primitives, start + reg);
}

static uint32_t *append(uint32_t *to, Registers registers) {
  for (uint32_t i = 0; i < registers.count; i++)
    *to++ = registers.items[i];
  free(registers.items);
  return to;
}

static Shape *shape_new(const Frame *base, const Frame *top) {
  Registers starts = {0}, references = {0}, primitives = {0};
  uint32_t frame_count = (uint32_t)(top - base), end = 0;
  LIST_ADD(&starts, 0);
  for (const Frame *frame = base + 1; frame <= top; frame++) {
    uint32_t start = (uint32_t)(frame->registers - base->registers), count = frame->code->register_count;
    end = start + count;
    if (operation_is(frame->ip->operation, NEW_FRAME))
      count = frame->ip->a;
    LIST_ADD(&starts, start);
    classify(frame, start, count, &references, &primitives);
  }
  size_t size_bytes = sizeof(Shape) + starts.count * sizeof(Frame) +
                      ((size_t)starts.count + references.count + primitives.count) * sizeof(uint32_t);
  Shape *shape = memory_allocate(1, size_bytes);
  *shape = (Shape){.frame_count = frame_count,
                   .register_count = end,
                   .reference_count = references.count,
                   .primitive_count = primitives.count,
                   .starts = (uint32_t *)(shape->frames + starts.count),
                   .size_bytes = size_bytes};
  for (uint32_t i = 1; i <= frame_count; i++)
    shape->frames[i] = (Frame){.code = base[i].code, .ip = base[i].ip};
  shape->references = append(shape->starts, starts);
  shape->primitives = append(shape->references, references);
  append(shape->primitives, primitives);
  return shape;
}

typedef struct {
  StackRootVisitor base;
  LIST_OF(Class *) classes;
} RunningClasses;

static void note_class(StackRootVisitor *self, GcRef *mirror, const Method *) { // NOLINT(*non-const-parameter)
  RunningClasses *running = (RunningClasses *)self;
  Class *class = class_from_mirror(*mirror);
  if (running->classes.count == 0 || running->classes.items[running->classes.count - 1] != class)
    LIST_ADD(&running->classes, class);
}

static bool chunk_new(Thread *t, const Frame *base, const Frame *top, Handle chunk) {
  HANDLE_SCOPE(scope, t);
  Handle mirrors = handle_new(&scope);
  RunningClasses running = {.base = {note_class}};
  for (const Frame *frame = base + 1; frame <= top; frame++)
    java_stack_visit_classes(frame, &running.base);
  AUTO_FREE Class **classes = running.classes.items;
  TRY(!classes || array_of_classes(t, classes, running.classes.count, mirrors));
  handle_set(chunk, gc_allocate_old(&t->mutator, jdk_loaded_class(JDK_STACK_CHUNK)->id));
  if (handle_is_null(chunk))
    return throw_heap_exhausted(t);
  field_set_reference(chunk, JDK_STACK_CHUNK_CLASSES, mirrors);
  field_set_int(chunk, JDK_STACK_CHUNK_TOP, 1); // So that Java does not take it for empty.
  return true;
}

// ---- Finding one

static uint32_t hash_frames(const Frame *base, const Frame *top) {
  uint64_t hash = 0;
  for (const Frame *frame = base + 1; frame <= top; frame++)
    hash = hash * 33 + (uintptr_t)frame->ip;
  return (uint32_t)hash_index(hash, 32);
}

// An instruction belongs to one piece of code. A frame that machine code called may start further on than usual.
static bool matches(const Shape *shape, const Frame *base, const Frame *top) {
  TRY(shape->frame_count == top - base);
  for (uint32_t i = shape->frame_count; i > 0; i--)
    TRY(shape->frames[i].ip == base[i].ip && base->registers + shape->starts[i] == base[i].registers);
  return true;
}

// Two threads may each add the same shape, which does no harm.
bool shape_find(Thread *t, const Frame *base, const Frame *top, Handle chunk) {
  uint32_t hash = hash_frames(base, top);
  for (const Shape *shape = *bucket_of(hash); shape; shape = shape->next)
    if (shape->hash == hash && matches(shape, base, top)) {
      handle_set(chunk, shape->chunk);
      return true;
    }
  TRY(chunk_new(t, base, top, chunk));
  Shape *shape = shape_new(base, top);
  shape->hash = hash;
  shape->chunk = handle_get(chunk);
  field_set_long(chunk, JDK_STACK_CHUNK_SHAPE, (intptr_t)shape);
  insert(shape);
  table.count++;
  gc_note_external_bytes((ptrdiff_t)shape->size_bytes);
  return true;
}

// ---- Collections

void virtual_threads_visit_frames(void visit(const Frame *frame)) {
  FOR_EACH_SHAPE(shape) {
    for (uint32_t i = 1; shape->chunk != GC_NULL && i <= shape->frame_count; i++)
      visit(&shape->frames[i]);
  }
}

static void visit_chunks(GcHooks *, GcRootVisitor *visitor) {
  if (visitor->young_only)
    return;
  FOR_EACH_SHAPE(shape) {
    visitor->visit(visitor, &shape->chunk, &(GcRoot){.kind = GC_ROOT_GLOBAL, .name = "shapes of saved stacks"});
  }
}

static void rebuild_table(GcHooks *, const GcCollection *collection) {
  if (collection->scope == GC_YOUNG && table.count <= table.bucket_count)
    return;
  AUTO_FREE Shape *_Atomic *old = table.buckets;
  uint32_t old_count = table.bucket_count;
  for (table.bucket_count = FIRST_BUCKET_COUNT; table.bucket_count < 2 * table.count;)
    table.bucket_count *= 2;
  table.buckets = memory_allocate(table.bucket_count, sizeof *table.buckets);
  for (uint32_t i = 0; i < old_count; i++)
    for (Shape *shape = old[i], *next; shape; shape = next) {
      next = shape->next;
      if (shape->chunk != GC_NULL) {
        insert(shape);
        continue;
      }
      table.count--;
      gc_note_external_bytes(-(ptrdiff_t)shape->size_bytes);
      free(shape);
    }
}

void shapes_start(void) {
  static GcHooks hooks = {.visit_weak_roots = visit_chunks, .after_collection = rebuild_table};
  table.buckets = memory_allocate(FIRST_BUCKET_COUNT, sizeof *table.buckets);
  table.bucket_count = FIRST_BUCKET_COUNT;
  gc_add_hooks(&hooks);
}
