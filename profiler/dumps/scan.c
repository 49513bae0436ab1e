// The first pass: it reads the classes and roots, notes the id of each object, and divides the objects into chunks.
//
// A record that makes no sense costs the rest of its segment, since only segments say how long they are. A writer that
// fills that length in afterwards leaves 0 if it is killed, and such a segment runs to the end of the file.
#include "profiler/dumps/heap.h"

enum { CHUNK_BYTES = 96 << 10, RECORD_HEAD_BYTES = 9 };

static uint64_t read_id(DumpHeap *heap) { return input_number(heap->input, heap->names->id_bytes); }

static bool has_room(DumpHeap *heap) {
  if (heap->record_count > DUMP_MOST_OBJECTS)
    return heap_refuse(heap, "it has more than %s objects, which is the limit", text_count(DUMP_MOST_OBJECTS).chars);
  if (heap->classes.count > DUMP_MOST_CLASSES)
    return heap_refuse(heap, "it has more than %s classes, which is the limit", text_count(DUMP_MOST_CLASSES).chars);
  return heap_has_room(heap);
}

// Takes a chunk's worth of objects. This and the next three return false if what they read makes no sense.
static bool scan_objects(DumpHeap *heap, uint64_t segment_end) {
  Input *input = heap->input;
  uint32_t id_bytes = heap->names->id_bytes;
  uint64_t stop = gc_min(input_position(input) + CHUNK_BYTES, segment_end), count = 0, reference_bytes = 0;
  DumpChunk chunk = {.start = input_place(input), .end = input_place(input)};
  bool is_sound = true;
  ObjectRecord record;
  while (input_position(input) < stop && input_need(input, 1) && hprof_is_object(*input->at) &&
         hprof_read_object(input, id_bytes, &record)) {
    is_sound =
        record.id != 0 && input_position(input) + record.body_bytes <= segment_end &&
        (hprof_is_primitive_array(&record) ? hprof_type_bytes(record.class_id, 0) > 0
                                           : record.tag != HPROF_INSTANCE || record.length <= INPUT_WINDOW_BYTES);
    if (!is_sound)
      break;
    uint64_t body = input_position(input), kept_bytes = heap_body_bytes(heap, &record);
    input_skip(input, kept_bytes);
    if (kept_bytes < record.body_bytes)
      input_skip_slowly(input, record.body_bytes - kept_bytes, false);
    if (input->ended && record.tag == HPROF_INSTANCE) // Of an array, even a part is of use.
      break;
    ids_add(&heap->ids, record.id);
    count++;
    reference_bytes += hprof_is_primitive_array(&record) ? 0 : input_position(input) - body + 2 * id_bytes;
    chunk.end = input_place(input);
  }
  if (count > 0)
    LIST_ADD(&heap->chunks, chunk);
  heap->record_count += count;
  heap->most_words += reference_bytes / id_bytes;
  heap->ends_in_objects = true;
  return is_sound;
}

// Leaves room for `spare` more.
static bool read_fields(DumpHeap *heap, const char *owner, bool are_static, uint32_t spare, DumpField **fields,
                        uint32_t *count) {
  Input *input = heap->input;
  *count = input_number(input, 2);
  if (!input_need(input, (size_t)*count * (heap->names->id_bytes + 1)))
    return false;
  *fields = bump_allocate(&heap->memory, (*count + spare) * sizeof **fields);
  for (DumpField *field = *fields; field < *fields + *count; field++) {
    *field = (DumpField){.owner = owner, .name = names_text(heap->names, read_id(heap))};
    field->type = input_number(input, 1);
    uint32_t size_bytes = hprof_type_bytes(field->type, heap->names->id_bytes);
    if (size_bytes == 0)
      return false;
    field->value = are_static ? input_number(input, size_bytes) : 0;
  }
  return true;
}

static bool scan_class(DumpHeap *heap) {
  static const char *const held[DUMP_HELD_BY_CLASS] = {"<superclass>", "classLoader", "signers", "protectionDomain"};
  Input *input = heap->input;
  DumpClass class = {.id = read_id(heap)};
  heap->lacks_names |= !table_get(&heap->names->class_names, class.id);
  class.name = names_class(heap->names, class.id);
  input_skip(input, 4);
  uint64_t held_ids[DUMP_HELD_BY_CLASS];
  for (uint32_t i = 0; i < DUMP_HELD_BY_CLASS; i++)
    held_ids[i] = read_id(heap);
  class.super_id = held_ids[0];
  class.loader_id = held_ids[1];
  input_skip(input, 2 * heap->names->id_bytes + 4);
  for (uint32_t constants = input_number(input, 2); constants > 0 && !input->ended; constants--) {
    input_skip(input, 2);
    input_skip(input, hprof_type_bytes(input_number(input, 1), heap->names->id_bytes));
  }
  if (class.id == 0 || !read_fields(heap, class.name, true, DUMP_HELD_BY_CLASS, &class.statics, &class.static_count) ||
      !read_fields(heap, class.name, false, 0, &class.fields, &class.field_count) || input->ended)
    return false;
  // Tenure lists the fields of a class object among the statics. Its ids are compressed references.
  for (uint32_t i = 0; heap->record_count == 0 && i < class.static_count; i++)
    heap->is_tenures |= heap->names->id_bytes == 4 && strcmp(class.statics[i].name, "<classLoader>") == 0;
  if (heap->is_tenures)
    heap->ids.shift = 0;
  if (table_get(&heap->classes_by_id, class.id))
    return true;
  for (uint32_t i = 0; i < DUMP_HELD_BY_CLASS; i++)
    class.statics[class.static_count++] =
        (DumpField){i == 0 ? class.name : "java.lang.Class", held[i], HPROF_OBJECT, held_ids[i]};
  DumpClass *kept = memcpy(bump_allocate(&heap->memory, sizeof class), &class, sizeof class);
  table_put(&heap->classes_by_id, class.id, kept);
  LIST_ADD(&heap->classes, kept);
  ids_add(&heap->ids, class.id);
  heap->record_count++;
  heap->class_words += class.static_count + 3; // It may also be the only one in its loader's list.
  return true;
}

static bool scan_root(DumpHeap *heap, HprofSubrecord tag) {
  Input *input = heap->input;
  RootRecord root = {.id = read_id(heap), .tag = tag, .frame = -1, .order = heap->root_records.count};
  switch (tag) {
  case HPROF_HEAP_INFO: input_skip(input, 4); return true;
  case HPROF_UNREACHABLE: return true;
  case HPROF_ROOT_JNI_GLOBAL: read_id(heap); break;
  case HPROF_ROOT_NATIVE_STACK:
  case HPROF_ROOT_THREAD_BLOCK: root.thread = input_number(input, 4); break;
  case HPROF_ROOT_JNI_LOCAL:
  case HPROF_ROOT_JAVA_FRAME:
  case HPROF_ROOT_THREAD_OBJECT:
  case HPROF_ROOT_JNI_MONITOR:
    root.thread = input_number(input, 4);
    root.frame = (int32_t)input_number(input, 4);
    break;
  case HPROF_ROOT_STICKY_CLASS:
  case HPROF_ROOT_MONITOR_USED:
  case HPROF_ROOT_UNKNOWN:
  case HPROF_ROOT_INTERNED_STRING ... HPROF_ROOT_VM_INTERNAL: break;
  default: return false;
  }
  if (!input->ended)
    LIST_ADD(&heap->root_records, root);
  heap->ends_in_objects = false;
  return true;
}

static void note_damage(DumpHeap *heap) {
  if (heap->damage_position == 0)
    heap->damage_position = input_position(heap->input);
}

static bool scan_segment(DumpHeap *heap, uint32_t size_bytes) {
  Input *input = heap->input;
  bool is_open = size_bytes == 0 && input_peek(input, 1) && (*input->at == HPROF_CLASS || hprof_is_object(*input->at));
  uint64_t end = is_open ? UINT64_MAX : input_position(input) + size_bytes;
  while (input_position(input) < end && !input->ended && input_need(input, 1) && has_room(heap)) {
    uint8_t tag = *input->at;
    input->at += !hprof_is_object(tag);
    bool is_sound = hprof_is_object(tag) ? scan_objects(heap, end)
                    : tag == HPROF_CLASS ? scan_class(heap)
                                         : scan_root(heap, tag);
    if (!input->ended && (!is_sound || input_position(input) > end)) {
      note_damage(heap);
      if (is_open || input_position(input) > end)
        return false;
      input_skip_slowly(input, end - input_position(input), false);
    }
    if (hprof_is_object(tag))
      dump_progress(heap->progress, "finding objects", input_position(input), input->stream ? 0 : input->limit);
  }
  return true;
}

bool heap_scan(DumpHeap *heap) {
  Input *input = heap->input;
  heap->is_cut = true;
  while (heap->is_cut && !heap->refusal && !input->ended && input_need(input, RECORD_HEAD_BYTES) &&
         *input->at != HPROF_MAGIC[0]) {
    HprofRecord tag = input_number(input, 1);
    uint32_t micros = input_number(input, 4), size_bytes = input_number(input, 4);
    bool is_sound = true;
    if (tag == HPROF_WHOLE_HEAP || tag == HPROF_SEGMENT) {
      heap->micros = heap->has_started ? heap->micros : micros;
      heap->has_started = true;
      is_sound = scan_segment(heap, size_bytes);
      heap->is_cut = tag == HPROF_SEGMENT || input->ended;
    } else if (tag == HPROF_END && size_bytes == 0) {
      heap->is_cut = !heap->has_started;
    } else if ((is_sound = tag >= HPROF_NAME && tag <= HPROF_LAST_OF_PROFILER)) {
      names_read(heap->names, input, tag, size_bytes);
    }
    if (!is_sound) {
      note_damage(heap);
      input->ended = heap->is_cut = true;
    }
  }
  input_flush(input);
  return input->failed ? heap_refuse(heap, "%s", input->problem) : !heap->refusal && has_room(heap);
}
