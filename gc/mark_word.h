// References, and the 8-byte mark word that is an object's whole header.
//
//   63  62 ........ 32  31 ...... 8  7  6 ... 3  2     1  0
//   0   identity hash   type id      0  age      kept  tag
//
// The lock tags are the embedder's to set, by compare-and-swap of the whole word; the collector preserves them. In
// every state the type id stays readable.
#pragma once

#ifdef __cplusplus
extern "C++" {
#include <atomic>
}
#undef _Atomic
#define _Atomic(Type) std::atomic<Type> // As in C++23.
using std::atomic_bool;
using std::memory_order_acquire;
using std::memory_order_relaxed;
using std::memory_order_release;
#else
#include <stdatomic.h>
#endif
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An object's address divided by 8. The heap lies below 32 GB, so there is no base to add.
typedef uint32_t GcRef;
#define GC_NULL ((GcRef)0)

// 0 is no type's id.
typedef uint32_t GcTypeId;
typedef uint64_t GcMark;

enum {
  GC_ALIGNMENT_SHIFT = 3,
  GC_ALIGNMENT_BYTES = 1 << GC_ALIGNMENT_SHIFT,
  GC_FIELDS_OFFSET = 8,
  GC_ARRAY_LENGTH_OFFSET = 8,
  GC_ARRAY_ELEMENTS_OFFSET = 16,
  GC_MAX_TYPES = 1 << 20,
  GC_MAX_AGE = 15,
};

// The start of an array, and so of an object with a tail.
typedef struct {
  GcMark mark;
  int32_t length;
} GcArrayHeader;

typedef enum {
  GC_TAG_UNLOCKED,
  GC_TAG_THIN,
  GC_TAG_MONITOR,
  // Never seen at a safepoint. The upper half of the word holds a payload in place of the hash: the new reference
  // during a young collection, or whatever a tool that has stopped the world puts there and takes out again.
  GC_TAG_MARKED,
} GcTag;

enum {
  GC_MARK_TAG_MASK = 3,
  GC_MARK_KEPT = 4, // Forwarded to itself. Set only during a young collection.
  GC_MARK_AGE_SHIFT = 3,
  GC_MARK_TYPE_SHIFT = 8,
  GC_MARK_HASH_SHIFT = 32,
};

static inline GcTag gc_mark_tag(GcMark mark) { return (GcTag)(mark & GC_MARK_TAG_MASK); }
static inline GcMark gc_mark_with_tag(GcMark mark, GcTag tag) { return (mark & ~(GcMark)GC_MARK_TAG_MASK) | tag; }
static inline uint32_t gc_mark_age(GcMark mark) { return (mark >> GC_MARK_AGE_SHIFT) & GC_MAX_AGE; }
static inline GcTypeId gc_mark_type_id(GcMark mark) { return (uint32_t)mark >> GC_MARK_TYPE_SHIFT; }
// 0 until `gc_identity_hash` has given the object one.
static inline uint32_t gc_mark_hash(GcMark mark) { return (uint32_t)(mark >> GC_MARK_HASH_SHIFT); }

static inline GcMark gc_mark_with_payload(GcMark mark, uint32_t payload) {
  return (GcMark)payload << GC_MARK_HASH_SHIFT | (uint32_t)mark | GC_TAG_MARKED;
}
static inline uint32_t gc_mark_payload(GcMark mark) { return gc_mark_hash(mark); }

static inline void *gc_address(GcRef object) { return (void *)((uintptr_t)object << GC_ALIGNMENT_SHIFT); }
static inline GcRef gc_ref(const void *address) { return (GcRef)((uintptr_t)address >> GC_ALIGNMENT_SHIFT); }

static inline _Atomic(GcMark) *gc_mark_word(GcRef object) { return (_Atomic(GcMark) *)gc_address(object); }
static inline GcMark gc_mark(GcRef object) { return atomic_load_explicit(gc_mark_word(object), memory_order_relaxed); }
static inline void gc_set_mark(GcRef object, GcMark mark) {
  atomic_store_explicit(gc_mark_word(object), mark, memory_order_relaxed);
}
static inline GcTypeId gc_type_id(GcRef object) { return gc_mark_type_id(gc_mark(object)); }

// The reference field `offset` bytes into an object.
static inline GcRef *gc_field(GcRef object, size_t offset) { return (GcRef *)((uint8_t *)gc_address(object) + offset); }

static inline int32_t gc_array_length(GcRef array) { return (int32_t)*gc_field(array, GC_ARRAY_LENGTH_OFFSET); }
static inline void *gc_array_elements(GcRef array) { return gc_field(array, GC_ARRAY_ELEMENTS_OFFSET); }

static inline size_t gc_align(size_t size_bytes) {
  return (size_bytes + GC_ALIGNMENT_BYTES - 1) & ~(size_t)(GC_ALIGNMENT_BYTES - 1);
}
static inline size_t gc_array_size_bytes(int32_t length, uint32_t element_shift) {
  return gc_align(GC_ARRAY_ELEMENTS_OFFSET + ((size_t)(uint32_t)length << element_shift));
}
