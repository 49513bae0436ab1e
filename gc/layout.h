// Types as the collector's inner loops read them: 16 bytes each, in one table.
#pragma once

#include "gc/memory.h"
#include "gc/type.h"

enum { GC_SLOTS_PER_MAP = 64 };

// Whether this full collection has met the type, and so has marked its owner.
typedef enum __attribute__((packed)) {
  GC_UNSEEN,
  GC_SEEN,
  GC_SEEN_PLAIN, // And `map` has all its references.
} GcSighting;

typedef struct {
  uint64_t map;        // Bit n is set if the 4 bytes at offset 4n are a strong reference.
  uint32_t size_bytes; // 0 for arrays.
  GcKind kind;
  uint8_t element_shift;
  union {
    uint8_t wide;         // Instances: it has references beyond `map`.
    uint8_t fixed_length; // Arrays: as `gc_fixed_length`.
  };
  _Atomic GcSighting sighting;
} GcLayout;

extern GcLayout gc_layouts[GC_MAX_TYPES];

static inline GcLayout *gc_layout(GcMark mark) { return &gc_layouts[gc_mark_type_id(mark)]; }

GC_INLINE size_t gc_layout_size_bytes(const GcLayout *layout, GcRef object) {
  return LIKELY(layout->size_bytes != 0) ? layout->size_bytes
                                         : gc_array_size_bytes(gc_array_length(object), layout->element_shift);
}

// The first element of an array of references, or of a tail of them.
GC_INLINE GcRef *gc_first_element(GcRef array) {
  return (GcRef *)gc_array_elements(array) + gc_layout(gc_mark(array))->fixed_length;
}

GC_INLINE GcRef *gc_elements_end(GcRef array) { return (GcRef *)gc_array_elements(array) + gc_array_length(array); }

// The maps of a wide type that come after the first. There is one for every 256 bytes of the instance.
const uint64_t *gc_layout_later_maps(const GcLayout *layout) __attribute__((pure));

// Walks an instance's strong reference fields:
//
//   for (GcFields fields = gc_fields(object, layout); gc_fields_next(&fields);)
//     use(fields.slot);
typedef struct {
  GcRef *slot, *base;
  uint64_t map;
  const GcLayout *layout;
  uint32_t maps_done;
} GcFields;

GC_INLINE GcFields gc_fields(GcRef object, const GcLayout *layout) {
  return (GcFields){.base = gc_address(object), .map = layout->map, .layout = layout};
}

GC_INLINE bool gc_fields_next(GcFields *fields) {
  while (fields->map == 0) {
    if (LIKELY(!fields->layout->wide) ||
        (fields->maps_done + 1) * sizeof(GcRef) * GC_SLOTS_PER_MAP >= fields->layout->size_bytes)
      return false;
    fields->map = gc_layout_later_maps(fields->layout)[fields->maps_done++];
    fields->base += GC_SLOTS_PER_MAP;
  }
  fields->slot = fields->base + __builtin_ctzll(fields->map);
  fields->map &= fields->map - 1;
  return true;
}
