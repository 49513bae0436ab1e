// Walking the heap for tools. Only eden can be parsed, so a walk follows references, with a
// bitmap of its own. It reads the types as they were defined, not the layouts that collections use.
#include "gc/inspect.h"

#include "gc/eden.h"
#include "gc/memory.h"

#include <sys/mman.h>

typedef struct {
  GcRootVisitor roots;
  uint8_t *seen;    // A bit for each reference.
  GcRef *unvisited; // A stack, with room for every object.
  size_t count;
} Walk;

GC_INLINE void reach(void *state, const GcRef *slot) {
  Walk *walk = state;
  GcRef object = *slot;
  if (object == GC_NULL || walk->seen[object / 8] >> object % 8 & 1)
    return;
  walk->seen[object / 8] |= (uint8_t)(1 << object % 8);
  walk->unvisited[walk->count++] = object;
}

static void reach_root(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  (void)root;
  reach(self, slot);
}

static bool walk_heap(GcObjectVisitor *visitor, bool garbage_too) {
  GcRange heap = gc_heap_range();
  size_t stack_bytes = (heap.end - heap.first) * sizeof(GcRef), size_bytes = stack_bytes + heap.end / 8;
  void *room = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED)
    return false;
  Walk walk = {.roots = {.visit = reach_root}, .seen = (uint8_t *)room + stack_bytes, .unvisited = room};
  gc_visit_roots(&walk.roots);
  if (garbage_too)
    gc_eden_visit(reach, &walk);
  for (GcFetchQueue queue = {0}; !gc_fetch_queue_is_empty(&queue) || walk.count > 0;) {
    while (gc_fetch_queue_has_room(&queue) && walk.count > 0)
      gc_fetch_queue_add(&queue, walk.unvisited[--walk.count]);
    GcRef object = gc_fetch_queue_take(&queue);
    visitor->visit(visitor, object);
    reach(&walk, &gc_type_owners[gc_type_id(object)]);
    const GcRef *referent = gc_visit_fields(object, reach, &walk);
    if (referent != NULL)
      reach(&walk, referent);
  }
  munmap(room, size_bytes);
  return true;
}

bool gc_walk_heap(GcObjectVisitor *visitor) { return walk_heap(visitor, false); }
bool gc_walk_heap_and_garbage(GcObjectVisitor *visitor) { return walk_heap(visitor, true); }
