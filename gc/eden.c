// Eden is not one place: it is the young blocks taken since the last collection. Buffers are cut from the current run
// of them under a lock, so a thread that allocates little need not hold a whole block.
#include "gc/eden.h"

#include "gc/base/lock.h"
#include "gc/layout.h"
#include "gc/mark.h"
#include "gc/policy.h"

enum { REFILL_BLOCKS = 16 };

GcUsedBytes gc_used_bytes;

static struct {
  Lock lock;
  GcSpace young, old;
  // A large array is charged at most half of eden, so that even one larger than eden has the time to die young.
  size_t uncharged_blocks, large_bytes;
  GcStack stretches; // The first and the end reference of each stretch that has been cut from `young`.
  GcStack large;     // The young large objects.
} eden = {.lock = LOCK_OF_RANK(GC_EDEN)};

static size_t young_limit_blocks(void) {
  size_t most = gc_min(gc_policy.next_young_blocks + gc_policy.large_survivor_blocks + eden.uncharged_blocks,
                       gc_less(gc_policy.max_blocks, gc_blocks_count(GC_BLOCK_OLD)));
  return gc_less(most, gc_policy.survival.survivor_blocks);
}

static size_t old_limit_blocks(bool after_full) {
  size_t most = gc_less(gc_policy.max_blocks, gc_blocks_count(GC_BLOCK_YOUNG) + gc_policy.survival.survivor_blocks);
  return after_full ? gc_policy.max_blocks - gc_blocks_count(GC_BLOCK_YOUNG) : gc_min(most, gc_policy.old_limit_blocks);
}

static GcSpace take_large(GcDemand demand) {
  GcSpace space = {0};
  size_t uncharged = gc_less(gc_blocks_for(demand.least_bytes), gc_policy.next_young_blocks / 2);
  eden.uncharged_blocks += uncharged;
  if (demand.old || !gc_space_refill(&space, demand.least_bytes, (GcSupply){GC_BLOCK_YOUNG, 0, young_limit_blocks()})) {
    eden.uncharged_blocks -= uncharged;
    if (demand.old || demand.after_full)
      gc_space_refill(&space, demand.least_bytes, (GcSupply){GC_BLOCK_OLD, 0, old_limit_blocks(demand.after_full)});
  } else {
    gc_stack_push(&eden.large, gc_ref(space.top));
    eden.large_bytes += demand.least_bytes;
  }
  return space;
}

// As eden fills, so does the memory that its survivors will be copied to. A program that ends early pays nothing.
static void prepare_for_copying(void) {
  size_t young = gc_blocks_count(GC_BLOCK_YOUNG);
  size_t ahead = gc_less(gc_policy.expected_copy_blocks, 2 * gc_less(young_limit_blocks(), young));
  if (ahead > 0)
    gc_blocks_prefault(gc_min(gc_blocks_count(GC_BLOCK_OLD) + young + ahead, gc_policy.max_blocks));
}

static void prepare_for_growth(void) {
  size_t peak_blocks = gc_policy_peak_blocks();
  GcRun heap = gc_blocks_look_ahead(peak_blocks);
  if (heap.first < heap.end && heap.end - heap.first + GC_HUGE_PAGE_BYTES / GC_BLOCK_BYTES > peak_blocks)
    gc_marks_prepare(heap);
}

static GcSpace cut(GcSpace *from, GcDemand demand, GcSupply supply) {
  if (gc_space_room(from) < demand.least_bytes && !gc_space_refill(from, demand.least_bytes, supply))
    return (GcSpace){0};
  GcSpace space = {from->top, from->top + gc_min(demand.most_bytes, gc_space_room(from))};
  from->top = space.end;
  return space;
}

static void take_back(GcSpace *spent) {
  if (spent->end != NULL && spent->end == eden.young.top) {
    eden.young.top = spent->top;
    eden.stretches.top[-1] = gc_ref(spent->top);
    gc_used_bytes.eden -= gc_space_room(spent);
  }
  *spent = (GcSpace){0};
}

static void note_stretch(GcSpace space) {
  if (!gc_stack_is_empty(&eden.stretches) && eden.stretches.top[-1] == gc_ref(space.top))
    eden.stretches.top--;
  else
    gc_stack_push(&eden.stretches, gc_ref(space.top));
  gc_stack_push(&eden.stretches, gc_ref(space.end));
}

GcSpace gc_eden_take(GcDemand demand) {
  ASSERT((demand.least_bytes | demand.most_bytes) % GC_ALIGNMENT_BYTES == 0, "a size is not aligned");
  GcSpace space;
  lock_take(&eden.lock);
  if (demand.spent != NULL)
    take_back(demand.spent);
  if (demand.least_bytes >= GC_LARGE_BYTES) {
    space = take_large(demand);
  } else if (demand.old) {
    space = cut(&eden.old, demand, (GcSupply){GC_BLOCK_OLD, 1, old_limit_blocks(demand.after_full)});
  } else {
    if (gc_space_room(&eden.young) < demand.least_bytes) {
      prepare_for_copying();
      prepare_for_growth();
    }
    size_t wanted = gc_config()->stress.poison ? 1 : REFILL_BLOCKS;
    space = cut(&eden.young, demand, (GcSupply){GC_BLOCK_YOUNG, wanted, young_limit_blocks()});
    if (space.top != NULL)
      note_stretch(space);
  }
  if (space.top != NULL)
    *(gc_block_state_at(space.top) == GC_BLOCK_OLD ? &gc_used_bytes.old : &gc_used_bytes.eden) +=
        gc_min(gc_space_room(&space), demand.most_bytes);
  lock_release(&eden.lock);
  return space;
}

size_t gc_eden_close(bool old_too) {
  size_t large_bytes = eden.large_bytes;
  eden.large_bytes = 0;
  gc_space_close(&eden.young);
  eden.uncharged_blocks = 0;
  gc_stack_reset(&eden.stretches);
  gc_stack_reset(&eden.large);
  if (old_too)
    gc_space_close(&eden.old);
  return large_bytes;
}

// Room is zeroed before it is used, and no header is zero, so the unused parts of buffers can be told from objects.
void gc_eden_visit(GcFieldVisitor *visit, void *state) {
  for (const uint64_t *large = eden.large.base; large < eden.large.top; large++)
    visit(state, &(GcRef){(GcRef)*large});
  for (const uint64_t *stretch = eden.stretches.base; stretch < eden.stretches.top; stretch += 2) {
    for (GcRef word = (GcRef)stretch[0]; word < stretch[1];) {
      GcMark mark = gc_mark(word);
      if (mark != 0)
        visit(state, &word);
      word += mark != 0 ? (GcRef)(gc_layout_size_bytes(gc_layout(mark), word) / GC_ALIGNMENT_BYTES) : 1;
    }
  }
}

size_t gc_eden_reference_blocks(void) {
  size_t blocks = 0;
  for (const uint64_t *large = eden.large.base; large < eden.large.top; large++)
    if (gc_layout(gc_mark((GcRef)*large))->kind == GC_KIND_REFERENCE_ARRAY)
      blocks += gc_blocks_for(gc_object_size_bytes((GcRef)*large));
  return blocks;
}

bool gc_eden_has_room(void) {
  return gc_less(young_limit_blocks(), gc_blocks_count(GC_BLOCK_YOUNG)) > gc_policy.next_young_blocks / 4;
}
