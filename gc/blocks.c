// One byte of state for each block is the only free list: memchr finds the next free block faster than a list could
// be kept. Taking the lowest first keeps the heap dense, so eden uses the same warm memory again and again, and the
// resident size follows the blocks in use.
//
// The heap and its tables are reserved read-only, which counts neither against `ulimit -d` nor against the memory that
// a strict kernel promises. They are made writable, or *committed*, from the bottom up as blocks are first taken.
#include "gc/blocks.h"

#include "gc/base/lock.h"
#include "gc/huge_pages.h"
#include "gc/inspect.h"
#include "gc/populate.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  PLACEMENT_STEP_BLOCKS = 128 * GC_MB / GC_BLOCK_BYTES,
  SPARE_BLOCKS = 16 * GC_MB / GC_BLOCK_BYTES,
  SMALL_PAGES_BYTES = 12 * GC_MB, // In a smaller heap, a half-used huge page would be a large part of the memory.
  SMALL_HEAP_BYTES = 64 * GC_MB,
  SMALL_TABLE_BYTES = 2 * GC_MB,
  QUARANTINE_BLOCKS = 256,
  PREFAULT_BLOCKS = 64,
  HUGE_PAGE_BLOCKS = GC_HUGE_PAGE_BYTES / GC_BLOCK_BYTES,
  UNFORESEEN_BLOCKS = 16 * GC_MB / GC_BLOCK_BYTES, // Looking ahead takes a quarter of what the heap has beyond these,
  LOOK_AHEAD_BLOCKS = 6 * GC_MB / GC_BLOCK_BYTES,  // and no more than these.
  MOST_TABLES = 4,
  COMMIT_STEP_BLOCKS = 16 * GC_MB / GC_BLOCK_BYTES,
  COMMIT_HEADROOM_BLOCKS = 16 * GC_MB / GC_BLOCK_BYTES, // What the heap leaves for the rest of the process.
};

typedef enum __attribute__((packed)) {
  MEMORY_NONE,  // Free, and the system will supply zeros.
  MEMORY_ZERO,  // Free, and it has supplied them.
  MEMORY_FRESH, // Taken for the first time since.
  MEMORY_USED,
} Memory;

GcRef gc_highest_reference = UINT32_MAX;
GcBlockState gc_block_states[GC_MAX_BLOCKS];
static Memory memory_of[GC_MAX_BLOCKS];

static struct {
  Lock lock;
  GcRun reserved;
  GcBlock lowest_free;     // No block below it is free.
  GcBlock high_water;      // Every block from here on is free.
  GcBlock committed_end;   // Not below `high_water`.
  GcBlock foreseen_end;    // Blocks from `high_water` to here may have memory, though they count as having none.
  GcBlock quarantine_next; // When poisoning, the search for free blocks goes round and round from here.
  _Atomic size_t counts[GC_BLOCK_CONDEMNED + 1];
  _Atomic size_t resident_blocks;
  bool poison;
} blocks = {.lock = LOCK_OF_RANK(GC_BLOCKS)};

static struct {
  uint8_t *start;
  size_t bytes_per_block;
} tables[MOST_TABLES];
static size_t table_count;

static size_t run_bytes(GcRun run) { return (run.end - run.first) * GC_BLOCK_BYTES; }

static bool place(size_t count) {
  // The last block stays out, so that the end of the heap is a GcRef too.
  for (GcBlock first = PLACEMENT_STEP_BLOCKS; first + count <= gc_block_of(gc_highest_reference);
       first += PLACEMENT_STEP_BLOCKS) {
    GcRun run = {first, first + count};
    void *start = mmap(gc_block_address(first), run_bytes(run), PROT_READ,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
    if (start == gc_block_address(first)) {
      blocks.reserved = run;
      return true;
    }
    if (start != MAP_FAILED)
      munmap(start, run_bytes(run)); // An old kernel took the address as a hint.
    else if (errno != EEXIST)
      return false;
  }
  return false;
}

bool gc_blocks_reserve(size_t max_bytes, size_t initial_bytes, bool poison) {
  size_t count = gc_blocks_for(max_bytes);
  for (size_t extra = count; !place(count + extra + SPARE_BLOCKS); extra /= 4)
    if (extra == 0)
      return false;
  blocks.lowest_free = blocks.high_water = blocks.committed_end = blocks.reserved.first;
  blocks.counts[GC_BLOCK_FREE] = blocks.reserved.end - blocks.reserved.first;
  blocks.poison = poison;
  size_t small_bytes = initial_bytes >= SMALL_PAGES_BYTES ? 0 : SMALL_PAGES_BYTES;
  // The top of a small heap has small pages too, lest the last huge one take it past its maximum.
  size_t huge_end_bytes = max_bytes < SMALL_HEAP_BYTES ? max_bytes - max_bytes / 4 : run_bytes(blocks.reserved);
  gc_huge_pages_start(gc_block_address(blocks.reserved.first) + small_bytes, gc_less(huge_end_bytes, small_bytes));
  return true;
}

GcRun gc_blocks_in_use(void) { return (GcRun){blocks.reserved.first, blocks.high_water}; }
size_t gc_blocks_count(GcBlockState state) { return blocks.counts[state]; }
size_t gc_blocks_resident(void) { return blocks.resident_blocks; }

GcRange gc_heap_range(void) { return (GcRange){gc_block_ref(blocks.reserved.first), gc_block_ref(blocks.high_water)}; }

void *gc_blocks_map_table(size_t bytes_per_block) {
  size_t size_bytes = (blocks.reserved.end + 1) * bytes_per_block;
  uint8_t *table = mmap(NULL, size_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (table == MAP_FAILED)
    gc_out_of_memory(size_bytes);
  size_t small_bytes = blocks.reserved.first * bytes_per_block + SMALL_TABLE_BYTES;
  if (small_bytes < size_bytes)
    gc_prefer_huge_pages(table + small_bytes, size_bytes - small_bytes);
  CHECK(table_count < MOST_TABLES, "too many tables");
  tables[table_count].start = table;
  tables[table_count++].bytes_per_block = bytes_per_block;
  return table;
}

static bool protect(GcRun run, int access) {
  return mprotect(gc_block_address(run.first), run_bytes(run), access) == 0;
}

// It goes on past the entry of block `end` to the end of a huge page, which can only be had whole.
static bool commit_tables(GcBlock end) {
  for (size_t i = 0; i < table_count; i++) {
    uintptr_t start = (uintptr_t)tables[i].start;
    uintptr_t from = (start + blocks.committed_end * tables[i].bytes_per_block) & -(uintptr_t)getpagesize();
    uintptr_t to = gc_min(((start + (end + 1) * tables[i].bytes_per_block) | (GC_HUGE_PAGE_BYTES - 1)) + 1,
                          start + blocks.reserved.end * tables[i].bytes_per_block);
    if (mprotect((void *)from, to - from, PROT_READ | PROT_WRITE) != 0)
      return false;
  }
  return true;
}

// The headroom is asked for and given back, so that the heap is refused before malloc is, which would be fatal.
static bool commit(GcBlock end) {
  if (end <= blocks.committed_end)
    return true;
  end = gc_min((end + COMMIT_STEP_BLOCKS - 1) / COMMIT_STEP_BLOCKS * COMMIT_STEP_BLOCKS, blocks.reserved.end);
  GcRun asked = {blocks.committed_end, gc_min(end + COMMIT_HEADROOM_BLOCKS, blocks.reserved.end)};
  bool granted = protect(asked, PROT_READ | PROT_WRITE) && commit_tables(end);
  if (granted)
    blocks.committed_end = end;
  protect((GcRun){blocks.committed_end, asked.end}, PROT_READ);
  return granted;
}

bool gc_blocks_start(void) { return commit(blocks.reserved.first + 1); }

void gc_blocks_clear_table(void *table, size_t bytes_per_block) {
  GcRun run = gc_blocks_in_use();
  gc_table_clear((uint8_t *)table + run.first * bytes_per_block, (run.end - run.first) * bytes_per_block);
}

// The first run in `state` within `range`, cut to `longest`.
static GcRun find_run(GcBlockState state, GcRun range, size_t longest) {
  const GcBlockState *found = memchr(&gc_block_states[range.first], state, gc_less(range.end, range.first));
  if (found == NULL)
    return (GcRun){range.end, range.end};
  GcRun run = {.first = (GcBlock)(found - gc_block_states)};
  for (run.end = run.first + 1; run.end < range.end && run.end - run.first < longest; run.end++)
    if (gc_block_states[run.end] != state)
      break;
  return run;
}

GcRun gc_blocks_next_run(GcBlockState state, GcBlock from) {
  return find_run(state, (GcRun){gc_max(from, blocks.reserved.first), blocks.high_water}, SIZE_MAX);
}

static void relabel(GcRun run, GcBlockState state) {
  size_t left[GC_BLOCK_CONDEMNED + 1] = {0};
  for (GcBlock block = run.first; block < run.end; block++) {
    GcBlockState before = gc_block_states[block];
    left[before]++;
    if (state == GC_BLOCK_FREE && before != GC_BLOCK_FREE && blocks.poison)
      memset(gc_block_address(block), GC_POISON, GC_BLOCK_BYTES);
    if (memory_of[block] == MEMORY_NONE)
      blocks.resident_blocks++;
    memory_of[block] = memory_of[block] < MEMORY_FRESH ? MEMORY_FRESH : MEMORY_USED;
    __atomic_store_n(&gc_block_states[block], state, __ATOMIC_RELAXED);
  }
  for (size_t before = 0; before <= GC_BLOCK_CONDEMNED; before++)
    if (left[before] != 0)
      blocks.counts[before] -= left[before];
  blocks.counts[state] += run.end - run.first;
  if (state == GC_BLOCK_FREE)
    blocks.lowest_free = gc_min(blocks.lowest_free, run.first);
}

void gc_blocks_set(GcRun run, GcBlockState state) {
  if (run.first >= run.end)
    return;
  lock_take(&blocks.lock);
  relabel(run, state);
  lock_release(&blocks.lock);
}

static GcRun find_free_run(GcBlock from, size_t needed, size_t wanted) {
  GcRun run = {from, from};
  do
    run = find_run(GC_BLOCK_FREE, (GcRun){run.end, blocks.reserved.end}, wanted);
  while (run.first < run.end && run.end - run.first < needed);
  return run;
}

static GcRun choose_run(size_t needed, size_t wanted) {
  blocks.lowest_free = find_free_run(blocks.lowest_free, 1, 1).first;
  if (blocks.poison) {
    GcRun run = find_free_run(gc_max(blocks.lowest_free, blocks.quarantine_next), needed, wanted);
    size_t taken = blocks.reserved.end - blocks.reserved.first - blocks.counts[GC_BLOCK_FREE];
    blocks.quarantine_next = run.end < blocks.reserved.first + taken + QUARANTINE_BLOCKS ? run.end : 0;
    if (run.first < run.end)
      return run;
  }
  return find_free_run(blocks.lowest_free, needed, wanted);
}

static GcRun whole_blocks_left(const GcSpace *space) {
  return (GcRun){gc_blocks_for((uintptr_t)space->top), gc_block_at(space->end)};
}

bool gc_space_refill(GcSpace *space, size_t size_bytes, GcSupply supply) {
  size_t needed = gc_blocks_for(size_bytes);
  GcRun run = {0, 0};
  lock_take(&blocks.lock);
  size_t allowed = gc_less(supply.limit_blocks, blocks.counts[supply.state]);
  if (needed <= allowed)
    run = choose_run(needed, gc_clamp(supply.wanted_blocks, needed, allowed));
  if (!commit(run.first < run.end ? run.end : 0))
    run.end = run.first + needed <= blocks.committed_end ? blocks.committed_end : run.first;
  if (run.first < run.end) {
    relabel(run, supply.state);
    blocks.high_water = gc_max(blocks.high_water, run.end);
  }
  lock_release(&blocks.lock);
  if (run.first == run.end)
    return false;
  if (size_bytes < GC_LARGE_BYTES) // The program may never touch all of a large object.
    gc_huge_pages_supply(gc_block_address(run.first), run_bytes(run));
  if (space->end != gc_block_address(run.first)) {
    gc_space_close(space);
    space->top = gc_block_address(run.first);
  }
  space->end = gc_block_address(run.end);
  return true;
}

void gc_space_close(GcSpace *space) {
  gc_blocks_set(whole_blocks_left(space), GC_BLOCK_FREE);
  *space = (GcSpace){0};
}

void gc_blocks_zero(GcRun run) {
  for (GcBlock block = run.first; block < run.end;) {
    GcRun used = {block, block};
    while (used.end < run.end && memory_of[used.end] == MEMORY_USED)
      used.end++;
    memset(gc_block_address(used.first), 0, run_bytes(used));
    block = used.end + 1;
  }
}

void gc_blocks_prefault(size_t count) {
  lock_take(&blocks.lock);
  count = gc_min(gc_less(count, blocks.resident_blocks), PREFAULT_BLOCKS);
  if (count > 0)
    commit(gc_min(blocks.high_water + count, blocks.reserved.end));
  for (GcBlock block = blocks.lowest_free; count > 0; count--) {
    const Memory *found = memchr(&memory_of[block], MEMORY_NONE, gc_less(blocks.committed_end, block));
    if (found == NULL)
      break;
    block = (GcBlock)(found - memory_of);
    gc_populate(gc_block_address(block), GC_BLOCK_BYTES);
    memory_of[block] = MEMORY_ZERO;
    blocks.resident_blocks++;
    blocks.high_water = gc_max(blocks.high_water, block + 1);
  }
  lock_release(&blocks.lock);
}

GcRun gc_blocks_look_ahead(size_t most_blocks) {
  lock_take(&blocks.lock);
  size_t ahead = gc_min(gc_min(gc_less(blocks.resident_blocks, UNFORESEEN_BLOCKS) / 4, LOOK_AHEAD_BLOCKS),
                        gc_less(most_blocks, blocks.high_water - blocks.reserved.first));
  GcRun run = {gc_max(blocks.high_water, blocks.foreseen_end),
               gc_min(blocks.high_water + ahead, blocks.reserved.end) / HUGE_PAGE_BLOCKS * HUGE_PAGE_BLOCKS};
  bool grows = run.first < run.end && commit(run.end);
  if (grows)
    blocks.foreseen_end = run.end;
  lock_release(&blocks.lock);
  if (grows)
    gc_populate_soon(gc_block_address(run.first), run_bytes(run));
  return (GcRun){blocks.reserved.first, grows ? run.end : blocks.reserved.first};
}

static bool is_spare(GcBlock block) {
  return gc_block_states[block] == GC_BLOCK_FREE && memory_of[block] != MEMORY_NONE;
}

static void give_back(GcRun run) {
  if (!gc_release_pages(gc_block_address(run.first), run_bytes(run)))
    return;
  gc_huge_pages_released(gc_block_address(run.first), run_bytes(run));
  memset(&memory_of[run.first], MEMORY_NONE, run.end - run.first);
  blocks.resident_blocks -= run.end - run.first;
  for (size_t i = 0; i < table_count; i++)
    gc_release_pages(tables[i].start + run.first * tables[i].bytes_per_block,
                     (run.end - run.first) * tables[i].bytes_per_block);
}

void gc_blocks_trim(size_t keep_blocks) {
  if (blocks.poison)
    return;
  size_t page_blocks = gc_blocks_for((size_t)getpagesize()); // More than one on some processors.
  GcBlock end = blocks.high_water;
  gc_populate_cancel();
  GcRun foreseen = {end, gc_max(end, blocks.foreseen_end)};
  gc_release_pages(gc_block_address(end), run_bytes(foreseen));
  gc_huge_pages_released(gc_block_address(end), run_bytes(foreseen));
  blocks.foreseen_end = 0;
  while (end > blocks.lowest_free && blocks.resident_blocks > keep_blocks) {
    GcRun run = {end, end};
    while (is_spare(run.first - 1) && run.end - run.first < blocks.resident_blocks - keep_blocks)
      run.first--;
    end = run.first - 1;
    run = (GcRun){(run.first + page_blocks - 1) / page_blocks * page_blocks, run.end / page_blocks * page_blocks};
    if (run.first < run.end)
      give_back(run);
  }
  while (blocks.high_water > blocks.reserved.first && memory_of[blocks.high_water - 1] == MEMORY_NONE)
    blocks.high_water--;
}
