// The collector's own memory: sparse tables and growing stacks. Running out of either is fatal.
#pragma once

#include "gc/base/check.h"
#include "gc/base/memory.h"
#include "gc/mark_word.h"

#define GC_INLINE static inline __attribute__((always_inline))
#define GC_NOINLINE static __attribute__((noinline))

// The struct of `type` whose `member` is at `pointer`.
#define GC_CONTAINER(pointer, type, member) ((type *)((uint8_t *)(pointer)-offsetof(type, member)))

enum { GC_KB = 1 << 10, GC_MB = 1 << 20, GC_CACHE_LINE_BYTES = 64, GC_HUGE_PAGE_BYTES = 2 * GC_MB };

static inline size_t gc_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t gc_max(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t gc_clamp(size_t value, size_t low, size_t high) { return gc_min(gc_max(value, low), high); }
static inline size_t gc_less(size_t a, size_t b) { return a > b ? a - b : 0; }

// A table of zeros that takes memory only where it is written.
void *gc_table_map(size_t size_bytes);
void gc_table_unmap(void *table, size_t size_bytes);

// Gives the whole pages within the range back to the system, which will supply zeros. Returns whether there were any.
bool gc_release_pages(void *start, size_t size_bytes);

// Zeroes part of a table or of the heap. Long stretches go back to the system instead of being written.
void gc_table_clear(void *start, size_t size_bytes);

// Makes the system supply the range's memory. It may be in use meanwhile: what it holds does not change.
void gc_touch_pages(uint8_t *start, size_t size_bytes);

// Asks for huge pages for the range, where the system has them.
void gc_prefer_huge_pages(void *start, size_t size_bytes);

// Objects wait here, in order, while the processor fetches what their visit will touch. All zero is an empty queue.
enum { GC_FETCH_QUEUE_LENGTH = 16 };
typedef struct {
  size_t entered, done;
  GcRef objects[GC_FETCH_QUEUE_LENGTH];
} GcFetchQueue;

GC_INLINE bool gc_fetch_queue_is_empty(const GcFetchQueue *queue) { return queue->done == queue->entered; }
GC_INLINE bool gc_fetch_queue_has_room(const GcFetchQueue *queue) {
  return queue->entered - queue->done < GC_FETCH_QUEUE_LENGTH;
}
GC_INLINE GcRef gc_fetch_queue_take(GcFetchQueue *queue) {
  return queue->objects[queue->done++ % GC_FETCH_QUEUE_LENGTH];
}

GC_INLINE GcRef gc_fetch_queue_add(GcFetchQueue *queue, GcRef object) {
  __builtin_prefetch(gc_address(object));
  return queue->objects[queue->entered++ % GC_FETCH_QUEUE_LENGTH] = object;
}

// Items fill [base, top). All zero is an empty stack.
typedef struct {
  uint64_t *top, *end, *base;
} GcStack;

void gc_stack_grow(GcStack *stack);
void gc_stack_free(GcStack *stack);
// Empties it, and frees its memory if that is much.
void gc_stack_reset(GcStack *stack);

static inline size_t gc_stack_count(const GcStack *stack) { return (size_t)(stack->top - stack->base); }
static inline bool gc_stack_is_empty(const GcStack *stack) { return stack->top == stack->base; }
static inline uint64_t gc_stack_pop(GcStack *stack) { return *--stack->top; }

GC_INLINE void gc_stack_push(GcStack *stack, uint64_t item) {
  if (UNLIKELY(stack->top == stack->end))
    gc_stack_grow(stack);
  *stack->top++ = item;
}

// Empties `from` onto `to`, which turns the order round.
static inline void gc_stack_move(GcStack *from, GcStack *to) {
  while (!gc_stack_is_empty(from))
    gc_stack_push(to, gc_stack_pop(from));
}

// Returns the top, with room above it for `count` items, which are at most a few hundred. A loop can then write each
// item and step over those that it keeps, with no branch for the processor to guess wrongly.
GC_INLINE uint64_t *gc_stack_reserve(GcStack *stack, size_t count) {
  if (UNLIKELY((size_t)(stack->end - stack->top) < count))
    gc_stack_grow(stack);
  return stack->top;
}
