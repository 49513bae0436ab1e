// Each type is kept twice: as it was defined, for tools and the verifier, and as a GcLayout, for the collections.
// The tables are static and as long as they can ever be, so a lookup is one load and unused ids cost no memory.
#include "gc/layout.h"

#include "gc/base/lock.h"
#include "gc/roots.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  GcType type;
  uint64_t maps[]; // The reference offsets follow them.
} Definition;

GcLayout gc_layouts[GC_MAX_TYPES];
GcRef gc_type_owners[GC_MAX_TYPES];
const GcType *_Atomic gc_types[GC_MAX_TYPES]; // Each is the start of a Definition.

static Lock lock = LOCK_OF_RANK(GC_TYPES);
static _Atomic GcTypeId id_limit = 1;
static GcStack free_ids;

static GcTypeId take_id(void) {
  lock_take(&lock);
  GcTypeId id = 0;
  if (!gc_stack_is_empty(&free_ids))
    id = (GcTypeId)gc_stack_pop(&free_ids);
  else if (id_limit < GC_MAX_TYPES)
    id = id_limit++;
  lock_release(&lock);
  return id;
}

static uint32_t checked_slot(const GcType *type, uint32_t offset) {
  CHECK(offset >= GC_FIELDS_OFFSET && offset < type->size_bytes && offset % sizeof(GcRef) == 0,
        "a type of %u bytes cannot have a reference at offset %u", type->size_bytes, offset);
  return offset / sizeof(GcRef);
}

static GcLayout lay_out_fields(Definition *definition, uint32_t *offsets) {
  GcType *type = &definition->type;
  GcLayout layout = {.kind = type->kind, .size_bytes = type->size_bytes};
  uint32_t referent_slot = gc_kind_has_referent(type->kind) ? checked_slot(type, type->referent_offset) : 0;
  for (uint32_t i = 0; i < type->reference_count; i++) {
    offsets[i] = type->reference_offsets[i];
    uint32_t slot = checked_slot(type, offsets[i]);
    if (slot == referent_slot)
      continue;
    definition->maps[slot / GC_SLOTS_PER_MAP] |= (uint64_t)1 << (slot % GC_SLOTS_PER_MAP);
    layout.wide |= slot >= GC_SLOTS_PER_MAP;
  }
  type->reference_offsets = offsets;
  layout.map = definition->maps[0];
  return layout;
}

// To a collection the fixed fields before a tail are its first elements, so its size is found as any array's.
static GcLayout lay_out_array(Definition *definition, uint32_t *offsets) {
  GcType *type = &definition->type;
  if (type->kind == GC_KIND_REFERENCE_ARRAY)
    type->element_shift = (uint8_t)__builtin_ctz(sizeof(GcRef));
  uint32_t fixed_bytes = type->tail_offset - GC_ARRAY_ELEMENTS_OFFSET;
  if (type->tail_offset == 0)
    type->reference_count = 0;
  else
    CHECK(fixed_bytes <= GC_MAX_TAIL_OFFSET - GC_ARRAY_ELEMENTS_OFFSET &&
              fixed_bytes % (1U << type->element_shift) == 0,
          "a tail cannot begin at offset %u", type->tail_offset);
  type->size_bytes = type->tail_offset;
  GcLayout layout = lay_out_fields(definition, offsets);
  CHECK((layout.map >> GC_ARRAY_LENGTH_OFFSET / sizeof(GcRef) & 1) == 0, "a reference cannot lie on the length");
  type->size_bytes = layout.size_bytes = 0;
  layout.element_shift = type->element_shift;
  layout.fixed_length = (uint8_t)gc_fixed_length(type);
  return layout;
}

GcTypeId gc_type_define(const GcType *type) {
  GcTypeId id = take_id();
  if (id == 0)
    return 0;
  size_t map_count = type->size_bytes / (sizeof(GcRef) * GC_SLOTS_PER_MAP) + 1;
  Definition *definition =
      memory_allocate(1, sizeof *definition + map_count * sizeof(uint64_t) + type->reference_count * sizeof(uint32_t));
  GcType *copy = &definition->type;
  *copy = *type;
  uint32_t *offsets = (uint32_t *)(definition->maps + map_count);
  if (type->kind == GC_KIND_DATA_ARRAY || type->kind == GC_KIND_REFERENCE_ARRAY) {
    gc_layouts[id] = lay_out_array(definition, offsets);
  } else {
    CHECK(type->tail_offset == 0, "a type with a tail must be of an array's kind");
    copy->size_bytes = (uint32_t)gc_align(gc_max(type->size_bytes, GC_FIELDS_OFFSET));
    gc_layouts[id] = lay_out_fields(definition, offsets);
  }
  atomic_store_explicit(&gc_types[id], copy, memory_order_release);
  return id;
}

void gc_type_free(GcTypeId id) {
  CHECK(gc_type(id) != NULL, "type %u is not defined", id);
  free((Definition *)atomic_exchange(&gc_types[id], NULL));
  gc_type_owners[id] = GC_NULL;
  lock_take(&lock);
  gc_stack_push(&free_ids, id);
  lock_release(&lock);
}

GcTypeId gc_type_id_limit(void) { return id_limit; }

void gc_type_set_owner(GcTypeId id, GcRef owner) {
  CHECK(!gc_is_young(owner), "the owner of a type must come from gc_allocate_old");
  gc_type_owners[id] = owner;
}

const uint64_t *gc_layout_later_maps(const GcLayout *layout) {
  return ((const Definition *)gc_types[layout - gc_layouts])->maps + 1;
}

size_t gc_object_size_bytes(GcRef object) { return gc_layout_size_bytes(gc_layout(gc_mark(object)), object); }

GcName gc_type_name(GcTypeId id) {
  GcName name = {""};
  const GcType *type = gc_type(id);
  if (type != NULL && type->name != NULL)
    (void)snprintf(name.text, sizeof name.text, "%s", type->name);
  GC_FOR_EACH_HOOK(hooks, name_type) {
    if (type != NULL && name.text[0] == '\0')
      hooks->name_type(hooks, id, &name);
  }
  if (name.text[0] == '\0')
    (void)snprintf(name.text, sizeof name.text, "type#%u", id);
  return name;
}

GcName gc_field_name(GcTypeId id, uint32_t offset) {
  GcName name = {""};
  const GcType *type = gc_type(id);
  for (uint32_t i = 0; type != NULL && type->reference_names != NULL && i < type->reference_count; i++)
    if (type->reference_offsets[i] == offset)
      (void)snprintf(name.text, sizeof name.text, "%.300s.%.200s", gc_type_name(id).text, type->reference_names[i]);
  GC_FOR_EACH_HOOK(hooks, name_field) {
    if (type != NULL && name.text[0] == '\0')
      hooks->name_field(hooks, id, offset, &name);
  }
  if (name.text[0] == '\0')
    (void)snprintf(name.text, sizeof name.text, "%.300s.@%u", gc_type_name(id).text, offset);
  return name;
}
