// The keys are picked evenly from all that a pile has. Each is shown with its primitive fields and the first few
// strings and numbers that it leads to, which is mostly enough to tell one from the next.
#include "profiler/leaks/keys.h"

#include <string.h>

enum { MAX_LOOKED_AT = 48, MAX_VALUES = 6, MAX_DEPTH = 4 };

static void offer(KeyPicker *picker, const Place *holder, HeapRef object) {
  if (!object || !holder->pile || !holder->pile->colour)
    return;
  __auto_type picks = &picker->by_colour[holder->pile->colour];
  if (picks->count < HOLDER_MAX_KEYS && picks->seen++ * HOLDER_MAX_KEYS >= picks->count * holder->entries)
    picks->objects[picks->count++] = object;
}

void keys_see(KeyPicker *picker, const Sighting *it) {
  const Place *holder = place_collection(it->place);
  const Kind *kind = it->kind;
  if (holder->is_run || holder->is_roots) {
    offer(picker, holder, kind->name == holder->kind->name ? it->ref : 0);
  } else if (kind->form == HEAP_REFERENCE_ARRAY) {
    for (uint32_t i = 0; !kind->is_node && holder->pile && i < it->object->length; i++)
      offer(picker, holder, it->object->words[i]);
  } else if (kind->is_node) {
    uint32_t word = kind->strength != HEAP_STRONG ? kind->referent.word : kind->key_word;
    offer(picker, holder, word == NO_WORD ? 0 : it->object->words[word]);
  }
}

// Empty unless it is a string or a box.
static Text value_of(const HeapGraph *graph, HeapRef object, const Kind *kind) {
  if (java_is_string(kind_type(kind)))
    return text_format("\"%.80s\"", graph->string(graph, object).chars);
  Text fields = java_is_box(kind_type(kind)) ? graph->primitives(graph, object) : (Text){""};
  return text_format("%s", fields.chars + strcspn(fields.chars, "=") + (fields.chars[0] != '\0'));
}

typedef struct {
  const Walk *walk;
  Text text;
  uint32_t looked_at, values;
} Description;

static void add_values_in(Description *description, const Examined *it, uint32_t depth);

static void add_values(Description *description, HeapRef object, uint32_t depth) {
  if (!object || description->looked_at++ >= MAX_LOOKED_AT || description->values == MAX_VALUES)
    return;
  const Walk *walk = description->walk;
  Examined it = kinds_examine(walk->kinds, walk->graph, object);
  Text value = value_of(walk->graph, object, it.kind);
  if (value.chars[0]) {
    const char *so_far = description->text.chars;
    description->text = text_format("%s%s%s", so_far, *so_far ? ", " : "", value.chars);
    description->values++;
  } else if (depth < MAX_DEPTH && !it.kind->is_class) {
    add_values_in(description, &it, depth + 1);
  }
}

static void add_values_in(Description *description, const Examined *it, uint32_t depth) {
  for (uint32_t i = 0; it->kind->form == HEAP_REFERENCE_ARRAY && i < it->object.length && i < MAX_LOOKED_AT; i++)
    add_values(description, it->object.words[i], depth);
  for (uint32_t i = 0; i < it->kind->field_count; i++) {
    HeapRef next = it->object.words[it->kind->fields[i].word];
    if (next && walk_kind_of(description->walk, next)->name != it->kind->name) // Else it is the next item.
      add_values(description, next, depth);
  }
}

static Text describe(const Walk *walk, HeapRef object) {
  Examined it = kinds_examine(walk->kinds, walk->graph, object);
  Text value = value_of(walk->graph, object, it.kind);
  if (value.chars[0] || it.kind->is_class)
    return it.kind->is_class ? text_format("class %s", it.kind->name->text) : value;
  Description description = {.walk = walk};
  if (it.kind->form == HEAP_INSTANCE)
    description.text = text_format("%.120s", walk->graph->primitives(walk->graph, object).chars);
  add_values_in(&description, &it, 1);
  const char *type = java_simple_name(it.kind->name->text);
  return description.text.chars[0] ? text_format("%s(%s)", type, description.text.chars) : text_format("%s", type);
}

void keys_describe(Search *search, const KeyPicker *picker, const Pile *pile) {
  const HeapGraph *graph = search->walk.graph;
  for (size_t i = 0; graph->string && graph->primitives && i < picker->by_colour[pile->colour].count; i++) {
    Text text = describe(&search->walk, picker->by_colour[pile->colour].objects[i]);
    pile->holder->keys[i] = scratch_copy(&search->findings->scratch, text.chars);
  }
}
