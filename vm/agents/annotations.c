// Reflection hands annotations to Java as bytes, which Java parses when it pleases, asking the class for the constants
// that they name. By then the class may have another pool. So a later version's annotations are rewritten to name the
// constants of the first, and those that the first lacks are added to a pool that only ever grows.
//
// No format check has looked inside annotations (JVMS 4.7.16 to 4.7.22). The walk stops at a fault, and Java finds it.
#include "vm/agents/environment.h"
#include "vm/runtime/classes/attributes.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/revision.h"

enum { MAX_NESTING = 1000, MEMBER_HEADER_BYTES = 6 };

typedef struct {
  const ClassFile *file;
  uint8_t *at, *end;
  bool overflowed;
} Walk;

// With its tag. None for a constant of a kind that no annotation has.
static Symbol entry_bytes(const ClassFile *file, uint32_t index) {
  ConstantTag tag = constant_pool_tag(file, index);
  if (tag == CONSTANT_NONE || tag > CONSTANT_DOUBLE)
    return symbol_of("");
  const uint8_t *body = constant_pool_body(file, index);
  return (Symbol){(const char *)body - 1, tag == CONSTANT_UTF8 ? 3U + read_u2(body) : tag < CONSTANT_LONG ? 5 : 9};
}

// The pool is copied whenever its room, a power of two, runs out. Earlier copies stay for those who are reading them.
static void *make_room(Arena *arena, const void *items, size_t used_bytes, size_t added_bytes) {
  size_t room_bytes = 1;
  while (room_bytes < used_bytes + added_bytes)
    room_bytes *= 2;
  if (items && used_bytes > room_bytes / 2)
    return (void *)items;
  void *larger = arena_allocate(arena, room_bytes);
  return items ? memcpy(larger, items, used_bytes) : larger;
}

static void add_constant(Class *class, Symbol entry) {
  const ClassFile *first = &class->first_file, *old = first->revision->added_pool;
  ClassFile *pool = ARENA_NEW(class->arena, ClassFile, 1);
  *pool =
      old ? *old : (ClassFile){.bytes.length = 1, .offset_mask = UINT32_MAX, .constant_count = first->constant_count};
  uint8_t *bytes = make_room(class->arena, pool->bytes.start, pool->bytes.length, entry.length);
  uint32_t *offsets =
      make_room(class->arena, pool->constant_offsets, pool->constant_count * sizeof *offsets, sizeof *offsets);
  memcpy(bytes + pool->bytes.length, entry.bytes, entry.length);
  offsets[pool->constant_count++] = pool->bytes.length;
  pool->bytes = (Bytes){bytes, pool->bytes.length + entry.length};
  pool->constant_offsets = offsets;
  __atomic_store_n(&first->revision->added_pool, pool, __ATOMIC_RELEASE);
}

static uint32_t lasting_index(Class *class, Symbol entry, uint32_t likely) {
  if (symbol_equals(entry_bytes(&class->first_file, likely), entry))
    return likely;
  uint32_t index = 1;
  for (; index < revision_pool(class, index)->constant_count; index++)
    if (symbol_equals(entry_bytes(revision_pool(class, index), index), entry))
      return index;
  if (index < UINT16_MAX)
    add_constant(class, entry);
  return index;
}

static bool skip(Walk *w, size_t size_bytes) {
  bool fits = size_bytes <= (size_t)(w->end - w->at);
  w->at = fits ? w->at + size_bytes : w->end;
  return fits;
}

// These give 0 at the end.
static uint32_t next_u1(Walk *w) { return skip(w, 1) ? w->at[-1] : 0; }
static uint32_t next_u2(Walk *w) { return skip(w, 2) ? read_u2(w->at - 2) : 0; }

static void renumber(Walk *w) {
  if (!skip(w, 2))
    return;
  Symbol entry = entry_bytes(w->file, read_u2(w->at - 2));
  uint32_t index = entry.length ? lasting_index(w->file->class, entry, read_u2(w->at - 2)) : 0;
  w->overflowed |= index == UINT16_MAX;
  w->at[-2] = (uint8_t)(index >> 8);
  w->at[-1] = (uint8_t)index;
}

static void walk_value(Walk *w, uint32_t depth);

static void walk_annotation(Walk *w, uint32_t depth) {
  renumber(w);
  for (uint32_t pairs = next_u2(w); pairs > 0 && w->at < w->end; pairs--) {
    renumber(w);
    walk_value(w, depth);
  }
}

static void walk_value(Walk *w, uint32_t depth) {
  uint32_t tag = next_u1(w);
  if (depth == MAX_NESTING) {
    w->overflowed = !skip(w, SIZE_MAX);
  } else if (tag == '@') {
    walk_annotation(w, depth + 1);
  } else if (tag == '[') {
    for (uint32_t count = next_u2(w); count > 0 && w->at < w->end; count--)
      walk_value(w, depth + 1);
  } else {
    for (int indices = tag == 'e' ? 2 : 1; indices > 0; indices--)
      renumber(w);
  }
}

// The target_info and the type_path of a type annotation outside Code (JVMS table 4.7.20-A).
static void skip_target(Walk *w) {
  uint32_t kind = next_u1(w);
  skip(w, kind <= 0x01 || kind == 0x16 ? 1 : kind <= 0x12 || kind == 0x17 ? 2 : 0);
  skip(w, 2 * (size_t)next_u1(w));
}

static void walk_list(Walk *w, bool has_targets) {
  for (uint32_t count = next_u2(w); count > 0 && w->at < w->end; count--) {
    if (has_targets)
      skip_target(w);
    walk_annotation(w, 0);
  }
}

static bool walk_attributes(const ClassFile *file, const uint8_t *list) {
  for (AttributeWalker a = attribute_walker_start(file, list); attribute_walker_next(&a);) {
    Walk w = {file, (uint8_t *)a.body.start, (uint8_t *)a.next, false};
    AttributeId id = attribute_identify(file, a.name);
    if (id == ATTRIBUTE_RuntimeVisibleAnnotations || id == ATTRIBUTE_RuntimeVisibleTypeAnnotations)
      walk_list(&w, id == ATTRIBUTE_RuntimeVisibleTypeAnnotations);
    if (id == ATTRIBUTE_AnnotationDefault)
      walk_value(&w, 0);
    for (uint32_t count = id == ATTRIBUTE_RuntimeVisibleParameterAnnotations ? next_u1(&w) : 0; count > 0; count--)
      walk_list(&w, false);
    TRY(!w.overflowed);
  }
  return true;
}

bool annotations_renumber(const ClassFile *file) {
  const uint8_t *own = file->bytes.start + file->attributes_offset, *record = attribute_find(file, own, "Record").start;
  for (uint32_t i = 0; i < (uint32_t)file->class->field_count + file->class->method_count; i++)
    TRY(walk_attributes(file, file->bytes.start + file->revision->member_offsets[i] + MEMBER_HEADER_BYTES));
  const uint8_t *row = record ? record + 2 : NULL;
  for (uint32_t count = record ? read_u2(record) : 0; count > 0; count--, row = attribute_list_end(file, row + 4))
    TRY(walk_attributes(file, row + 4));
  return walk_attributes(file, own);
}
