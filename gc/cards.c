// A card is dirty only if its block's flag is set too, so finding the dirty cards reads one byte for every 16 KB of
// the heap: a few microseconds for each gigabyte.
#include "gc/cards.h"

#include "gc/layout.h"

#include <string.h>

_Atomic bool gc_block_has_cards[GC_MAX_BLOCKS];
_Atomic uint64_t *gc_cards;
bool gc_cards_suspended;

void gc_cards_start(void) { gc_cards = gc_blocks_map_table(GC_CARDS_PER_BLOCK * sizeof *gc_cards); }

bool gc_cards_take_block(GcBlock *block) {
  GcRun heap = gc_blocks_in_use();
  GcBlock from = gc_max(*block, heap.first);
  _Atomic bool *flag = memchr((void *)&gc_block_has_cards[from], true, gc_less(heap.end, from));
  if (flag == NULL)
    return false;
  atomic_store_explicit(flag, false, memory_order_relaxed);
  *block = (GcBlock)(flag - gc_block_has_cards);
  return true;
}

void gc_cards_clear(void) {
  for (GcBlock block = 0; gc_cards_take_block(&block);)
    memset((void *)&gc_cards[block * GC_CARDS_PER_BLOCK], 0, GC_CARDS_PER_BLOCK * sizeof *gc_cards);
}

// Looking at each slot would take several times as long as the copy did, so all are dirtied, a card at a time. The next
// young collection looks at them once, however often they were copied over.
void gc_write_barrier_range(GcRef *first, size_t count) {
  if (count == 0 || gc_cards_suspended || gc_block_state_at(first) != GC_BLOCK_OLD)
    return;
  for (const GcRef *slot = first, *end = first + count; slot < end;) {
    size_t skipped = (uintptr_t)slot / sizeof *slot % GC_SLOTS_PER_CARD;
    size_t taken = gc_min((size_t)(end - slot), GC_SLOTS_PER_CARD - skipped);
    gc_card_dirty(slot, UINT64_MAX >> (GC_SLOTS_PER_CARD - taken) << skipped);
    slot += taken;
  }
}

void gc_write_barrier_object(GcRef object) {
  const GcType *type = gc_type(gc_type_id(object));
  if (type->kind == GC_KIND_REFERENCE_ARRAY)
    gc_write_barrier_range(gc_first_element(object), (size_t)gc_tail_length(object));
  for (uint32_t i = 0; i < type->reference_count; i++)
    gc_write_barrier(gc_field(object, type->reference_offsets[i]));
  if (gc_kind_has_referent(type->kind))
    gc_write_barrier(gc_field(object, type->referent_offset));
}
