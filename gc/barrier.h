// The write barrier, which records where old objects refer to young ones.
//
// The heap is made of blocks, each young or old. A card is a word with one bit for each of 64 reference-sized slots,
// so a young collection reads exactly the slots that were stored to, and never has to find the objects around them.
#pragma once

#include "gc/mark_word.h"

enum {
  GC_BLOCK_SHIFT = 14,
  GC_MAX_BLOCKS = 1 << (32 + GC_ALIGNMENT_SHIFT - GC_BLOCK_SHIFT),
  GC_CARD_SHIFT = 8,
};

typedef enum __attribute__((packed)) {
  GC_BLOCK_FREE, // Or not part of the heap.
  GC_BLOCK_OLD,
  GC_BLOCK_YOUNG,     // This and the rest are young.
  GC_BLOCK_CONDEMNED, // Being emptied by a young collection.
} GcBlockState;

// The collector's own tables, all indexed by address. They are here only so that the barrier can be inline.
extern GcBlockState gc_block_states[GC_MAX_BLOCKS];
extern _Atomic(bool) gc_block_has_cards[GC_MAX_BLOCKS];
extern _Atomic(uint64_t) *gc_cards;
extern bool gc_cards_suspended; // The next collection will promote everything, and so needs no cards.

static inline GcBlockState gc_block_state_at(const void *address) {
  return __atomic_load_n(&gc_block_states[(uintptr_t)address >> GC_BLOCK_SHIFT], __ATOMIC_RELAXED);
}

static inline bool gc_is_young(GcRef object) { return gc_block_state_at(gc_address(object)) >= GC_BLOCK_YOUNG; }

static inline _Atomic(uint64_t) *gc_card(const GcRef *field) { return &gc_cards[(uintptr_t)field >> GC_CARD_SHIFT]; }
static inline uint64_t gc_card_bit(const GcRef *field) {
  return (uint64_t)1 << ((uintptr_t)field / sizeof *field % 64);
}

// Sets `bits` in the card that covers `field`.
static inline void gc_card_dirty(const GcRef *field, uint64_t bits) {
  if ((atomic_load_explicit(gc_card(field), memory_order_relaxed) & bits) == bits)
    return;
  atomic_fetch_or_explicit(gc_card(field), bits, memory_order_release);
  _Atomic(bool) *flag = &gc_block_has_cards[(uintptr_t)field >> GC_BLOCK_SHIFT];
  if (!atomic_load_explicit(flag, memory_order_relaxed)) // All threads share the few cache lines of these flags.
    atomic_store_explicit(flag, true, memory_order_relaxed);
}

// Call it after storing to a reference field or element in the heap, with no safepoint between.
static inline void gc_write_barrier(GcRef *field) {
  if (__builtin_expect(gc_block_state_at(field) == GC_BLOCK_OLD, 0) && !gc_cards_suspended &&
      gc_is_young(__atomic_load_n(field, __ATOMIC_RELAXED)))
    gc_card_dirty(field, gc_card_bit(field));
}

// The same after storing to `count` elements of one array.
void gc_write_barrier_range(GcRef *first, size_t count);

// The same after copying over all of an object's fields or elements.
void gc_write_barrier_object(GcRef object);

// A release, so that a thread that finds `value` here also finds its header.
static inline void gc_store(GcRef *field, GcRef value) {
  __atomic_store_n(field, value, __ATOMIC_RELEASE);
  gc_write_barrier(field);
}
