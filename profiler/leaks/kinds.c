// Names are slow to make, and most fields of most types are never followed, so a field is named when it first is.
#include "profiler/leaks/kinds.h"

#include <string.h>

void kinds_prepare(Kinds *kinds, const HeapGraph *graph) {
  if (graph->type_end <= kinds->type_end)
    return;
  kinds->by_type = memory_resize(kinds->by_type, graph->type_end, sizeof *kinds->by_type);
  memset(kinds->by_type + kinds->type_end, 0, (graph->type_end - kinds->type_end) * sizeof *kinds->by_type);
  kinds->type_end = graph->type_end;
}

void kinds_forget(Kinds *kinds) {
  free(kinds->by_type);
  bump_free(&kinds->kind_memory);
  kinds->by_type = NULL;
  kinds->type_end = 0;
}

void kinds_free(Kinds *kinds) {
  kinds_forget(kinds);
  bump_free(&kinds->name_memory);
  table_clear(&kinds->by_hash);
  free(kinds->names.items);
  *kinds = (Kinds){0};
}

void kinds_forget_type(Kinds *kinds, HeapTypeId type) {
  if (type >= kinds->type_end || !kinds->by_type[type])
    return;
  kinds->forgotten_names += 1 + kinds->by_type[type]->field_count;
  kinds->by_type[type] = NULL;
  if (kinds->forgotten_names > kinds->names.count / 2)
    kinds_free(kinds);
}

const Name *kinds_name(Kinds *kinds, StepKind step, const char *text) {
  if (kinds->names.count >= KINDS_MAX_NAMES - STEP_CLASS - 1)
    text = "one of too many names";
  uint64_t hash = text_hash(step + 1, text);
  Name *name = table_get(&kinds->by_hash, hash);
  if (name)
    return name;
  size_t size_bytes = strlen(text) + 1;
  name = bump_allocate(&kinds->name_memory, sizeof *name + size_bytes);
  *name = (Name){.text = memcpy(name + 1, text, size_bytes),
                 .hash = hash,
                 .number = kinds->names.count,
                 .step = step,
                 .field = step == STEP_FIELD ? java_field(text) : JAVA_PLAIN_FIELD,
                 .library = java_is_library(text)};
  table_put(&kinds->by_hash, hash, name);
  LIST_ADD(&kinds->names, name);
  return name;
}

const Name *kinds_name_field(Kinds *kinds, const HeapGraph *graph, const Kind *kind, KindField *field) {
  Text text = java_chain_name(graph->field_name(graph, kind->type, field->index).chars);
  bool is_static = kind->is_class && java_field(text.chars) != JAVA_OF_CLASS;
  return field->name = kinds_name(kinds, is_static ? STEP_STATIC : STEP_FIELD, text.chars);
}

static void find_special_fields(Kinds *kinds, const HeapGraph *graph, Kind *kind) {
  for (KindField *field = kind->fields; field < kind->fields + kind->field_count; field++) {
    switch (kinds_field(kinds, graph, kind, field)->field) {
    case JAVA_KEY: kind->key_word = field->word; break;
    case JAVA_VALUE: kind->value_word = field->word; break;
    case JAVA_QUEUE: kind->queue_word = field->word; break;
    case JAVA_ENQUEUED: kind->enqueued_word = field->word; break;
    default: break;
    }
  }
}

Kind *kinds_describe(Kinds *kinds, const HeapGraph *graph, HeapTypeId type) {
  HeapType given = graph->type(graph, type);
  Kind *kind = bump_allocate(&kinds->kind_memory, sizeof *kind + given.reference_count * sizeof *kind->fields);
  const Name *name = kinds_name(kinds, STEP_CLASS, java_chain_name(graph->type_name(graph, type).chars).chars);
  *kind =
      (Kind){.type = type, .name = name, .form = given.form, .strength = given.strength, .is_class = given.is_class};
  kind->key_word = kind->value_word = kind->queue_word = kind->enqueued_word = kind->referent.word = NO_WORD;
  for (uint32_t i = 0; i < given.reference_count; i++) {
    bool is_referent = given.strength != HEAP_STRONG && given.reference_words[i] == given.referent_word;
    *(is_referent ? &kind->referent : &kind->fields[kind->field_count++]) =
        (KindField){.word = given.reference_words[i], .index = i};
  }
  if (kind->referent.word == NO_WORD)
    kind->strength = HEAP_STRONG;
  if (kind->is_class) {
    kind->is_unloadable = graph->loader && graph->loader(graph, type);
    kind->metadata_bytes = graph->metadata_bytes ? graph->metadata_bytes(graph, type) : 0;
  } else if (name->library) {
    kind->is_node = java_is_node(name->text);
    kind->is_buffer = graph->buffer_bytes && java_is_direct_buffer(name->text);
    kind->has_frames = graph->visit_frames && java_may_have_frames(name->text);
    kind->is_descriptor = java_is_file_descriptor(name->text);
    kind->is_no_queue = java_is_no_queue(name->text);
    kind->drops_when_cleared = java_drops_when_cleared(name->text);
  }
  if (kind->is_node || kind->strength != HEAP_STRONG)
    find_special_fields(kinds, graph, kind);
  return kinds->by_type[type] = kind;
}

Examined kinds_examine(Kinds *kinds, const HeapGraph *graph, HeapRef object) {
  Examined examined;
  graph->read(graph, &object, 1, &examined.object);
  examined.kind = kinds_of(kinds, graph, examined.object.type);
  return examined;
}

HeapRef kinds_follow(Kinds *kinds, const HeapGraph *graph, HeapRef object, const char *field) {
  Examined it = object ? kinds_examine(kinds, graph, object) : (Examined){0};
  for (uint32_t i = 0; object && i < it.kind->field_count; i++) {
    const char *dot = strrchr(kinds_field(kinds, graph, it.kind, &it.kind->fields[i])->text, '.');
    if (dot && strcmp(dot + 1, field) == 0)
      return it.object.words[it.kind->fields[i].word];
  }
  return 0;
}
