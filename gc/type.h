// Object layouts, which the embedder registers as data, and the objects that own them.
#pragma once

#include "gc/mark_word.h"

typedef enum __attribute__((packed)) {
  GC_KIND_INSTANCE,
  GC_KIND_DATA_ARRAY,
  GC_KIND_REFERENCE_ARRAY,
  // Instances with a referent that they do not simply keep alive. When it is otherwise unreachable, the collector
  // puts the instance on the pending list, and:
  GC_KIND_SOFT,    // clears it, but only sooner than run out of memory;
  GC_KIND_WEAK,    // clears it;
  GC_KIND_FINAL,   // keeps it, and points the instance's `inactive_offset` field at the instance;
  GC_KIND_PHANTOM, // clears it, if no final reference has kept it.
} GcKind;

static inline bool gc_kind_has_referent(GcKind kind) { return kind >= GC_KIND_SOFT; }

enum { GC_MAX_TAIL_OFFSET = 256 };

typedef struct {
  GcKind kind;
  uint8_t element_shift; // Data arrays: the log of an element's bytes.
  bool permanent;        // The owner is a root.
  uint32_t size_bytes;   // Instances: with the mark word. It is rounded up to a multiple of 8.

  // Instances: the byte offsets of all reference fields, in any order. The list is copied. It may name the referent.
  uint32_t reference_count;
  const uint32_t *reference_offsets;

  // Soft, weak, final and phantom kinds. The last two are ordinary reference fields, and so are in the list above.
  uint32_t referent_offset;
  uint32_t pending_offset;  // Links the pending list, which ends in GC_NULL.
  uint32_t inactive_offset; // Final kind: while this field is not null, the referent is held strongly.

  // Optional, and not copied. An embedder that would rather make names on demand leaves them NULL: see GcHooks.
  const char *name;
  const char *const *reference_names; // Beside `reference_offsets`.

  // Arrays: if not 0, the elements are a *tail* that begins here, after a GcArrayHeader and fixed fields, whose
  // references are listed as for an instance. It is a multiple of an element's size, and at most GC_MAX_TAIL_OFFSET.
  uint32_t tail_offset;
} GcType;

// Returns the new type's id, or 0 if all GC_MAX_TYPES are taken. Any thread may call it, even before `gc_start`.
GcTypeId gc_type_define(const GcType *type);

// Lets the id be given out again. No reachable object may have it.
void gc_type_free(GcTypeId id);

extern _Atomic(const GcType *) gc_types[GC_MAX_TYPES];

// The type as it was defined, with its size rounded up, or NULL if the id is not in use.
static inline const GcType *gc_type(GcTypeId id) {
  return id < GC_MAX_TYPES ? atomic_load_explicit(&gc_types[id], memory_order_acquire) : NULL;
}

// How many elements' room the fixed fields of a type with a tail take. `gc_array_length` counts them too.
static inline int32_t gc_fixed_length(const GcType *type) {
  return type->tail_offset != 0 ? (int32_t)(type->tail_offset - GC_ARRAY_ELEMENTS_OFFSET) >> type->element_shift : 0;
}

static inline int32_t gc_tail_length(GcRef object) {
  return gc_array_length(object) - gc_fixed_length(gc_type(gc_type_id(object)));
}

// Every id in use is below this.
GcTypeId gc_type_id_limit(void);

// Every instance of a type keeps the type's owner alive, as if by a field. `owner` comes from `gc_allocate_old`. When
// a full collection finds an owner dead, it clears the entry and tells `GcHooks.types_died`.
void gc_type_set_owner(GcTypeId id, GcRef owner);

extern GcRef gc_type_owners[GC_MAX_TYPES];
static inline GcRef gc_type_owner(GcTypeId id) { return gc_type_owners[id]; }

typedef struct {
  char text[512]; // Longer names are cut.
} GcName;

// Names for people, from the type's data or else from the hooks. A field is named "Type.field".
GcName gc_type_name(GcTypeId id);
GcName gc_field_name(GcTypeId id, uint32_t offset);

size_t gc_object_size_bytes(GcRef object);
