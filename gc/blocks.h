// The heap's address range, dealt out in runs of blocks. Objects may straddle the blocks of a run.
//
// More is reserved than the heap may ever hold, so that gaps seldom matter. The limits are on how many blocks are in
// each state, and the callers set them.
#pragma once

#include "gc/barrier.h"
#include "gc/memory.h"

// A block's address divided by its size.
typedef size_t GcBlock;

enum {
  GC_BLOCK_BYTES = 1 << GC_BLOCK_SHIFT,
  GC_BLOCK_WORDS = GC_BLOCK_BYTES / GC_ALIGNMENT_BYTES,
  // A young object of this size or more has its blocks to itself, and is promoted by relabelling them.
  GC_LARGE_BYTES = 4 * GC_BLOCK_BYTES,
  GC_POISON = 0xFB, // Makes a mark word that no object has, and a reference to no memory.
};

static inline GcBlock gc_block_at(const void *address) { return (uintptr_t)address >> GC_BLOCK_SHIFT; }
static inline GcBlock gc_block_of(GcRef object) { return object / GC_BLOCK_WORDS; }
static inline GcRef gc_block_ref(GcBlock block) { return (GcRef)(block * GC_BLOCK_WORDS); }
static inline uint8_t *gc_block_address(GcBlock block) { return gc_address(gc_block_ref(block)); }
static inline size_t gc_blocks_for(size_t size_bytes) { return (size_bytes + GC_BLOCK_BYTES - 1) >> GC_BLOCK_SHIFT; }

typedef struct {
  GcBlock first, end;
} GcRun;

static inline GcRun gc_run_under(GcRef object, size_t size_bytes) {
  return (GcRun){gc_block_of(object), gc_blocks_for((uintptr_t)gc_address(object) + size_bytes)};
}

// Returns false if there is no room for a heap of `max_bytes` below 32 GB.
bool gc_blocks_reserve(size_t max_bytes, size_t initial_bytes, bool poison);

// Call it once the tables are mapped. Returns false if the system has no memory for the first blocks.
bool gc_blocks_start(void);

// Every block beyond this run is free.
GcRun gc_blocks_in_use(void);
size_t gc_blocks_count(GcBlockState state);
size_t gc_blocks_resident(void); // How many hold memory, free ones included.

// A table with `bytes_per_block` for each block, indexed by address; and zeroing it again for the blocks in use.
// Between collections the entries of free blocks are zero, so that their memory can go back to the system with the
// blocks'. The entry after the last block's can be read too.
void *gc_blocks_map_table(size_t bytes_per_block);
void gc_blocks_clear_table(void *table, size_t bytes_per_block);

// The first run of blocks in `state` at or after `from`; an empty run if there is none. The world is stopped.
GcRun gc_blocks_next_run(GcBlockState state, GcBlock from);
#define GC_FOR_EACH_RUN(run, state) \
  for (GcRun run = gc_blocks_next_run(state, 0); (run).first < (run).end; (run) = gc_blocks_next_run(state, (run).end))

// Relabels blocks. Freeing them poisons them, if that was asked for.
void gc_blocks_set(GcRun run, GcBlockState state);

// Room to allocate in: [top, end) is free.
typedef struct {
  uint8_t *top, *end;
} GcSpace;

static inline size_t gc_space_room(const GcSpace *space) { return (size_t)(space->end - space->top); }

typedef struct {
  GcBlockState state;
  size_t wanted_blocks; // How many to take at once, if they lie together.
  size_t limit_blocks;  // How many may be in `state` afterwards.
} GcSupply;

// Makes room in `space` for `size_bytes`, by lengthening it or by moving it. Returns false if there is none.
bool gc_space_refill(GcSpace *space, size_t size_bytes, GcSupply supply);

// Frees the whole blocks that are left in a space, and empties it.
void gc_space_close(GcSpace *space);

// Zeroes the blocks of a large object that were just taken, without touching those that the system has zeroed.
void gc_blocks_zero(GcRun run);

// Makes the system supply memory for a few more free blocks, unless `count` blocks in all have some already. The first
// touch of a page can take longer than filling it, and is better not left to a pause.
void gc_blocks_prefault(size_t count);

// If the heap is large and growing, has a helper do the same a little ahead of it, up to `most_blocks` in all.
// Returns the heap as it will then be, or an empty run if this changes nothing.
GcRun gc_blocks_look_ahead(size_t most_blocks);

// Gives free blocks back to the system, highest first, until about `keep_blocks` blocks in all hold memory.
void gc_blocks_trim(size_t keep_blocks);
