// Local handles are a stack of chunks, so that a handle's slot never moves. Each is twice as large as the one
// before, so a search among them is short. Global handles come from a pool for each kind, whose chunks are aligned to
// their size, so that a slot leads back to its pool.
#include "vm/runtime/heap/handle.h"

#include "gc/base/lock.h"
#include "gc/base/memory.h"

enum { FIRST_CHUNK_SLOTS = 252, GLOBAL_CHUNK_BYTES = 4096, GLOBAL_CHUNK_SLOTS = 1020 };

struct HandleChunk {
  HandleChunk *older;
  GcRef *end;
  GcRef slots[];
};

static bool slot_is_within(const GcRef *slot, const GcRef *first, const GcRef *end) {
  return (uintptr_t)slot >= (uintptr_t)first && (uintptr_t)slot < (uintptr_t)end;
}

static void visit_slots(GcRef *first, const GcRef *end, GcRootVisitor *visitor, const GcRoot *root) {
  for (GcRef *slot = first; slot != end; slot++)
    if (*slot != GC_NULL)
      visitor->visit(visitor, slot, root);
}

void handle_stack_grow(HandleStack *stack) {
  size_t count = stack->chunk ? 2 * (size_t)(stack->chunk->end - stack->chunk->slots) : FIRST_CHUNK_SLOTS;
  HandleChunk *chunk = stack->spare ? stack->spare : memory_resize(NULL, 1, sizeof *chunk + count * sizeof(GcRef));
  *chunk = (HandleChunk){stack->chunk, chunk->slots + count};
  *stack = (HandleStack){.top = chunk->slots, .limit = chunk->end, .chunk = chunk};
}

void handle_stack_shrink(HandleStack *stack, const GcRef *limit) {
  while (stack->limit != limit) {
    free(stack->spare);
    stack->spare = stack->chunk;
    stack->chunk = stack->chunk->older;
    stack->limit = stack->chunk ? stack->chunk->end : NULL;
  }
}

void handle_stack_destroy(HandleStack *stack) {
  handle_stack_shrink(stack, NULL);
  free(stack->spare);
  *stack = (HandleStack){0};
}

static const GcRef *used_end(const HandleStack *stack, const HandleChunk *chunk) {
  return chunk == stack->chunk ? stack->top : chunk->end;
}

bool handle_scope_contains(const HandleScope *scope, const GcRef *slot) {
  const HandleStack *stack = &scope->thread->handles;
  const HandleChunk *chunk = stack->chunk;
  for (; chunk && chunk->end != scope->limit; chunk = chunk->older)
    if (slot_is_within(slot, chunk->slots, used_end(stack, chunk)))
      return true;
  return chunk && slot_is_within(slot, scope->top, used_end(stack, chunk));
}

void handle_stack_visit(const HandleStack *stack, GcRootVisitor *visitor, const GcRoot *root) {
  for (HandleChunk *chunk = stack->chunk; chunk; chunk = chunk->older)
    visit_slots(chunk->slots, used_end(stack, chunk), visitor, root);
}

typedef struct GlobalChunk {
  struct GlobalChunk *older;
  GlobalKind kind;
  uint32_t used; // Slots from here on have never been given out.
  GcRef slots[GLOBAL_CHUNK_SLOTS];
} GlobalChunk;

_Static_assert(sizeof(GlobalChunk) == GLOBAL_CHUNK_BYTES, "a chunk fills its alignment");

typedef struct {
  GlobalChunk *newest;
  FreeSlots freed;
} GlobalPool;

static GlobalPool pools[GLOBAL_KIND_COUNT];
static Lock pools_lock = LOCK_OF_RANK(GLOBAL_HANDLES);

static GcRef *take_slot(GlobalKind kind) {
  GlobalPool *pool = &pools[kind];
  if (pool->freed.count)
    return pool->freed.items[--pool->freed.count];
  if (!pool->newest || pool->newest->used == GLOBAL_CHUNK_SLOTS) {
    GlobalChunk *chunk = aligned_alloc(GLOBAL_CHUNK_BYTES, sizeof *chunk);
    if (!chunk)
      gc_out_of_memory(sizeof *chunk);
    *chunk = (GlobalChunk){.older = pool->newest, .kind = kind};
    pool->newest = chunk;
  }
  return &pool->newest->slots[pool->newest->used++];
}

Handle global_handle_new(GlobalKind kind, GcRef ref) {
  lock_take(&pools_lock);
  GcRef *slot = take_slot(kind);
  lock_release(&pools_lock);
  *slot = ref;
  return (Handle){slot};
}

void global_handle_free(Handle handle) {
  const GlobalChunk *chunk = (GlobalChunk *)((uintptr_t)handle.slot & ~(uintptr_t)(GLOBAL_CHUNK_BYTES - 1));
  *handle.slot = GC_NULL;
  lock_take(&pools_lock);
  LIST_ADD(&pools[chunk->kind].freed, handle.slot);
  lock_release(&pools_lock);
}

bool global_handles_contain(GlobalKind kind, const GcRef *slot) {
  lock_take(&pools_lock);
  const GlobalChunk *chunk = pools[kind].newest;
  while (chunk && !slot_is_within(slot, chunk->slots, chunk->slots + chunk->used))
    chunk = chunk->older;
  lock_release(&pools_lock);
  return chunk != NULL;
}

void global_handles_visit(GlobalKind kind, GcRootVisitor *visitor, const GcRoot *root) {
  for (GlobalChunk *chunk = pools[kind].newest; chunk; chunk = chunk->older)
    visit_slots(chunk->slots, chunk->slots + chunk->used, visitor, root);
}
