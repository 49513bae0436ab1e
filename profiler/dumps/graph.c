// Answers the leak finder. The contents of an object are not in memory, so it is looked for again in the few chunks
// that fit its hint.
#include "profiler/dumps/heap.h"

#include "gc/base/utf8.h"

static const DumpHeap *heap_of(const HeapGraph *graph) { return (const DumpHeap *)graph; }

static inline uint64_t object_bytes(const DumpHeap *heap, DumpEntry entry) {
  const DumpType *type = &heap->types[entry.type];
  uint64_t length = type->storage == STORED_ARRAY ? heap->words[entry_value(entry) - 2] : entry_value(entry);
  uint64_t mask = heap->dump.layout.alignment_bytes - 1;
  uint64_t stack_bytes = UNLIKELY(type->has_stack) ? heap_stack_bytes(heap, entry) : 0;
  return (type->base_bytes + length * type->element_bytes + stack_bytes + mask) & ~mask;
}

static void read_objects(const HeapGraph *graph, const HeapRef *objects, uint32_t count, HeapObject *out) {
  const DumpHeap *heap = heap_of(graph);
  for (uint32_t i = 0; i < count; i++)
    __builtin_prefetch(&heap->entries[objects[i]]);
  for (uint32_t i = 0; i < count; i++) {
    const DumpEntry *entry = &heap->entries[objects[i]];
    out[i].words = heap->types[entry->type].storage >= STORED_WORDS ? heap->words + entry_value(*entry) : &entry->low;
    __builtin_prefetch(out[i].words);
  }
  for (uint32_t i = 0; i < count; i++) {
    DumpEntry entry = heap->entries[objects[i]];
    const DumpType *type = &heap->types[entry.type];
    out[i].length = type->storage == STORED_ARRAY ? out[i].words[-1] : 0;
    out[i].type = entry.type;
    out[i].class_object = type->class_object;
    out[i].sample = 0;
    out[i].size_bytes = object_bytes(heap, entry);
  }
}

static HeapType type_of(const HeapGraph *graph, HeapTypeId type) { return heap_of(graph)->types[type].heap; }

static char descriptor_of(HprofType primitive) { return "ZCFDBSIJ"[primitive - HPROF_BOOLEAN]; }

static Text type_name(const HeapGraph *graph, HeapTypeId type) {
  switch (type) {
  case TYPE_OF_CLASS_LIST: return text_format("java.lang.Class[]");
  case HPROF_OBJECT: return text_format("java.lang.Object[]");
  case HPROF_BOOLEAN ... HPROF_LONG: return text_class_name((char[]){'[', descriptor_of(type), '\0'});
  }
  const DumpClass *class = heap_of(graph)->types[type].class;
  return text_format("%s", class ? class->name : "<missing class>");
}

static Text field_name(const HeapGraph *graph, HeapTypeId id, uint32_t index) {
  const DumpType *type = &heap_of(graph)->types[id];
  if (!type->heap.is_class && index == type->class->slot_count)
    return text_format("java.lang.ClassLoader.<classes>");
  const DumpField *field = (type->heap.is_class ? type->class->static_slots : type->class->slots)[index].field;
  if (strcmp(field->name, "<resolved_references>") == 0)
    return text_format("%s.<constants>", field->owner);
  if (heap_of(graph)->is_tenures && field->name[0] == '<' && strcmp(field->name, "<superclass>") != 0)
    return text_format("java.lang.Class.%.*s", (int)strcspn(field->name + 1, ">"), field->name + 1);
  return text_format("%s.%s", field->owner, field->name);
}

static HeapRef loader_of(const HeapGraph *graph, HeapTypeId type) {
  const DumpClass *class = heap_of(graph)->types[type].class;
  return class ? class->loader : 0;
}

// The class of an object that is an instance, or NULL.
static const DumpClass *instance_class(const DumpHeap *heap, HeapRef object) {
  const DumpType *type = &heap->types[heap->entries[object].type];
  return type->heap.form == HEAP_INSTANCE && !type->heap.is_class ? type->class : NULL;
}

static uint64_t buffer_bytes(const HeapGraph *graph, HeapRef buffer) {
  const DumpHeap *heap = heap_of(graph);
  const DumpClass *class = instance_class(heap, buffer);
  return class && class->extra == EXTRA_CAPACITY ? heap->words[entry_value(heap->entries[buffer]) + class->slot_count]
                                                 : 0;
}

// Leaves the cursor at the body of the object's record.
static bool seek(const DumpHeap *heap, HeapRef object, ObjectRecord *record) {
  Input *input = &heap->cursor->input;
  for (uint64_t i = heap->chunk_hints[object]; i < heap->chunks.count; i += UINT8_MAX + 1) {
    const DumpChunk *chunk = &heap->chunks.items[i];
    if (object < chunk->lowest || object > chunk->highest)
      continue;
    input_seek(input, chunk->start, chunk->end);
    while (input_need(input, 1) && hprof_read_object(input, heap->names->id_bytes, record)) {
      if (heap_find(heap, record->id) == object)
        return true;
      input_skip(input, heap_body_bytes(heap, record));
    }
  }
  return false;
}

// The fields of an instance as its record has them, until the cursor moves, or NULL.
static const uint8_t *read_data(const DumpHeap *heap, HeapRef object) {
  const DumpClass *class = instance_class(heap, object);
  ObjectRecord record;
  Input *input = &heap->cursor->input;
  return class && seek(heap, object, &record) && input_need(input, class->data_bytes) ? input->at : NULL;
}

// The field as it is in the file, whose `type` is 0 if there is none.
static DumpField read_field(const DumpHeap *heap, HeapRef object, const char *name) {
  DumpSlot slot = heap_field(instance_class(heap, object), name, heap->names->id_bytes);
  const uint8_t *data = slot.field ? read_data(heap, object) : NULL;
  if (!data)
    return (DumpField){0};
  DumpField field = *slot.field;
  field.value = input_decode(data + slot.offset_bytes, hprof_type_bytes(field.type, heap->names->id_bytes));
  return field;
}

static Text primitives(const HeapGraph *graph, HeapRef object) {
  const DumpHeap *heap = heap_of(graph);
  const uint8_t *data = read_data(heap, object);
  Text text = {""};
  for (const DumpClass *class = instance_class(heap, object); data && class; class = class->super)
    for (const DumpField *field = class->fields; field < class->fields + class->field_count; field++) {
      uint32_t size_bytes = hprof_type_bytes(field->type, heap->names->id_bytes);
      if (field->type != HPROF_OBJECT)
        text = text_format("%s%s%s=%s", text.chars, text.chars[0] ? ", " : "", field->name,
                           text_primitive(descriptor_of(field->type), input_decode(data, size_bytes)).chars);
      data += size_bytes;
    }
  return text;
}

static bool number(const HeapGraph *graph, HeapRef object, const char *name, int64_t *out) {
  DumpField field = read_field(heap_of(graph), object, name);
  if (field.type < HPROF_BOOLEAN)
    return false;
  *out = field.type == HPROF_BYTE    ? (int8_t)field.value
         : field.type == HPROF_SHORT ? (int16_t)field.value
         : field.type == HPROF_INT   ? (int32_t)field.value
                                     : (int64_t)field.value;
  return true;
}

// Up to JDK 8 a string has chars, and up to 6 only some of them are its own. Later it has bytes, which if its coder is
// not 0 are UTF-16 in the order of the machine, taken to be little-endian.
static Text string(const HeapGraph *graph, HeapRef object) {
  const DumpHeap *heap = heap_of(graph);
  Input *input = &heap->cursor->input;
  DumpField value = read_field(heap, object, "value"), offset = read_field(heap, object, "offset");
  uint64_t length = offset.type ? read_field(heap, object, "count").value : UINT32_MAX;
  bool is_utf16 = read_field(heap, object, "coder").value != 0;
  ObjectRecord array;
  if (value.type != HPROF_OBJECT || !seek(heap, heap_find(heap, value.value), &array) ||
      !hprof_is_primitive_array(&array))
    return (Text){""};
  uint32_t unit_bytes = is_utf16 || array.class_id == HPROF_CHAR ? 2 : 1;
  uint64_t skipped_bytes = (uint32_t)offset.value * (uint64_t)unit_bytes;
  length =
      gc_min(length, gc_min(gc_less(heap_body_bytes(heap, &array), skipped_bytes), DUMP_CONTENTS_BYTES) / unit_bytes);
  input_skip(input, skipped_bytes);
  uint8_t units[DUMP_CONTENTS_BYTES * UTF8_MAX_BYTES], *end = units;
  for (; length > 0 && input_need(input, unit_bytes); length--) {
    uint16_t unit = input_number(input, unit_bytes);
    end += utf8_put(is_utf16 ? __builtin_bswap16(unit) : unit, end);
  }
  Text text = {""};
  size_t size_bytes = 0;
  for (const uint8_t *at = units; at < end;) // Joins the halves of surrogate pairs.
    size_bytes += utf8_put(utf8_next(&at, end), (uint8_t *)text.chars + size_bytes);
  return text;
}

void heap_present(DumpHeap *heap) {
  HeapGraph *graph = &heap->graph;
  _Static_assert(sizeof *heap->entries == HEAP_RECORD_BYTES, "the wrong memory would be fetched");
  graph->records = (uintptr_t)heap->entries;
  graph->read = read_objects;
  graph->type = type_of;
  graph->type_name = type_name;
  graph->field_name = field_name;
  graph->loader = loader_of;
  graph->buffer_bytes = buffer_bytes;
  graph->number = number;
  graph->string = string;
  graph->primitives = primitives;
  heap->dump.graph = graph;
}
