// The rows of attributes.def, and the walk over a list of attributes. class.h has the look-ups by name.
#pragma once

#include "vm/runtime/classes/class.h"

typedef enum {
#define ATTRIBUTE(name, ...) ATTRIBUTE_##name,
#include "vm/runtime/classes/attributes.def"
#undef ATTRIBUTE
  ATTRIBUTE_UNKNOWN
} AttributeId;

// Where an attribute stands.
enum {
  IN_CLASS = 1 << 0,
  IN_FIELD = 1 << 1,
  IN_STATIC_FIELD = 1 << 2,
  IN_METHOD = 1 << 3,
  IN_CODE = 1 << 4,
  IN_RECORD_COMPONENT = 1 << 5,
  IN_DECLARATION = IN_CLASS | IN_FIELD | IN_METHOD | IN_RECORD_COMPONENT,
};

typedef struct {
  char name[36];
  uint8_t name_length, places, first_version;
  enum __attribute__((packed)) { ONCE, REPEATED } occurrence;
  char layout[8];
} AttributeRule;

extern const AttributeRule attribute_rules[ATTRIBUTE_UNKNOWN];

// Unknown if the class file is too old to have such an attribute.
AttributeId attribute_identify(const ClassFile *file, Symbol name);

// Visits a list that is known to be well formed. At the end, `next` is the first byte after it.
typedef struct {
  Symbol name;
  Bytes body;
  const ClassFile *file;
  const uint8_t *next;
  uint32_t remaining;
} AttributeWalker;

// `list` points at an attributes_count.
static inline AttributeWalker attribute_walker_start(const ClassFile *file, const uint8_t *list) {
  return (AttributeWalker){.file = file, .next = list + 2, .remaining = read_u2(list)};
}

static inline bool attribute_walker_next(AttributeWalker *walker) {
  if (walker->remaining == 0)
    return false;
  walker->remaining--;
  walker->name = constant_pool_utf8(walker->file, read_u2(walker->next));
  walker->body = (Bytes){walker->next + 6, read_u4(walker->next + 2)};
  walker->next = walker->body.start + walker->body.length;
  return true;
}

// The first byte after the list.
static inline const uint8_t *attribute_list_end(const ClassFile *file, const uint8_t *list) {
  AttributeWalker walker = attribute_walker_start(file, list);
  while (attribute_walker_next(&walker))
    continue;
  return walker.next;
}

// Whether an attribute that is a list of classes, such as NestMembers, has one of this name.
bool attribute_lists_class(const ClassFile *file, Bytes list, Symbol name);
