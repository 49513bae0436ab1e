// The second pass. Threads take the chunks in turn, and write the entry and the references of each object. Nothing is
// taken on trust from the first pass, since the file may have changed.
#include "profiler/dumps/heap.h"

#include "gc/machine.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum {
  MOST_THREADS = 8,
  BLOCK_WORDS = 64 << 10, // A thread takes this many at once,
  LARGE_WORDS = 1 << 10,  // unless one object needs more than this.
};

typedef struct {
  DumpHeap *heap;
  _Atomic uint32_t *next_chunk;
  pthread_t thread;
  DumpCursor cursor;
  uint64_t top, end; // Its free words.
  uint64_t dangling_count;
  bool is_first, is_stuck;
} Worker;

// Returns the index of that many words, or 0 if there are none.
static inline uint64_t take_words(Worker *worker, uint64_t count) {
  if (UNLIKELY(count >= worker->end - worker->top)) {
    DumpHeap *heap = worker->heap;
    uint64_t taken = count > LARGE_WORDS ? count : BLOCK_WORDS, start = atomic_fetch_add(&heap->used_words, taken);
    worker->is_stuck |= start + taken > heap->most_words || heap_needed_bytes(heap) > heap->room_bytes;
    if (worker->is_stuck || count > LARGE_WORDS)
      return worker->is_stuck ? 0 : start;
    worker->top = start;
    worker->end = start + taken;
  }
  worker->top += count;
  return worker->top - count;
}

static inline HeapRef follow(Worker *worker, const uint8_t *bytes, uint32_t id_bytes) {
  uint64_t id = input_decode(bytes, id_bytes);
  HeapRef target = ids_find(&worker->heap->ids, &worker->cursor.pages, id);
  worker->dangling_count += (id != 0) & (target == 0);
  return target;
}

__attribute__((always_inline)) static inline DumpEntry read_instance(Worker *worker, const ObjectRecord *record,
                                                                     uint32_t id_bytes) {
  DumpHeap *heap = worker->heap;
  const DumpClass *class = table_cache_get(&worker->cursor.classes, &heap->classes_by_id, record->class_id);
  DumpStorage storage = class ? heap->types[class->type].storage : STORED_ARRAY;
  if (storage == STORED_ARRAY || record->length < class->data_bytes)
    return entry_of(TYPE_OF_UNKNOWN_CLASS, record->length);
  const uint8_t *data = worker->cursor.input.at;
  if (storage == STORED_INLINE)
    return entry_of(class->type, class->slot_count ? follow(worker, data + class->slots->offset_bytes, id_bytes) : 0);
  uint32_t count = class->slot_count;
  uint64_t index = take_words(worker, count + (class->extra != EXTRA_NONE));
  if (!index)
    return entry_of(TYPE_OF_UNKNOWN_CLASS, 0);
  HeapRef *words = heap->words + index;
  for (uint32_t i = 0; i < count; i++)
    words[i] = follow(worker, data + class->slots[i].offset_bytes, id_bytes);
  if (class->extra == EXTRA_STACK ||
      (class->extra == EXTRA_CAPACITY && class->cleaner_slot < count && words[class->cleaner_slot]))
    words[count] = input_decode(data + class->extra_offset_bytes, 4);
  return entry_of(class->type, index);
}

// Takes the body.
__attribute__((always_inline)) static inline DumpEntry read_array(Worker *worker, const ObjectRecord *record,
                                                                  uint32_t id_bytes) {
  DumpHeap *heap = worker->heap;
  Input *input = &worker->cursor.input;
  const DumpClass *class = table_cache_get(&worker->cursor.classes, &heap->classes_by_id, record->class_id);
  uint64_t left = gc_min(record->length, gc_less(input->limit, input_position(input)) / id_bytes), wanted = left + 2;
  uint64_t index = take_words(worker, wanted);
  if (!index)
    return entry_of(TYPE_OF_UNKNOWN_CLASS, 0);
  HeapRef *words = heap->words + index + 2;
  uint32_t count = 0;
  for (; left > 0 && input_need(input, id_bytes); left--, input->at += id_bytes) {
    words[count] = follow(worker, input->at, id_bytes);
    count += words[count] != 0;
  }
  if (worker->top == index + wanted)
    worker->top = index + 2 + count;
  words[-2] = record->length;
  words[-1] = count;
  return entry_of(class && heap->types[class->type].storage == STORED_ARRAY ? class->type : HPROF_OBJECT, index + 2);
}

__attribute__((always_inline)) static inline void read_chunk(Worker *worker, uint32_t index, uint32_t id_bytes) {
  DumpHeap *heap = worker->heap;
  DumpChunk *chunk = &heap->chunks.items[index];
  Input *input = &worker->cursor.input;
  HeapRef lowest = UINT32_MAX, highest = 0;
  ObjectRecord record;
  input_seek(input, chunk->start, chunk->end);
  while (input_need(input, 1) && hprof_is_object(*input->at) && hprof_read_object(input, id_bytes, &record)) {
    HeapRef object = ids_find(&heap->ids, &worker->cursor.pages, record.id);
    DumpEntry entry;
    if (record.tag == HPROF_OBJECT_ARRAY) {
      entry = read_array(worker, &record, id_bytes);
    } else if (record.tag == HPROF_INSTANCE && input_need(input, record.length)) {
      entry = read_instance(worker, &record, id_bytes);
      input->at += record.length;
    } else if (record.tag != HPROF_INSTANCE && hprof_type_bytes(record.class_id, 0) > 0) {
      entry = entry_of(record.class_id, record.length);
      input_skip(input, heap_body_bytes(heap, &record));
    } else {
      break;
    }
    if (!object || worker->is_stuck)
      break;
    // A damaged file may have one id in two chunks.
    __atomic_store(&heap->entries[object], &entry, __ATOMIC_RELAXED);
    __atomic_store_n(&heap->chunk_hints[object], index, __ATOMIC_RELAXED);
    lowest = gc_min(lowest, object);
    highest = gc_max(highest, object);
    if (record.tag == HPROF_OBJECT_ARRAY && input_position(input) + id_bytes > chunk->end)
      input->at = input->end; // The file may end within an element.
    if (input_position(input) == chunk->end) {
      chunk->lowest = lowest;
      chunk->highest = highest;
      return;
    }
  }
  worker->is_stuck = true;
}

static void *work(void *argument) {
  Worker *worker = argument;
  DumpHeap *heap = worker->heap;
  for (uint32_t index; !worker->is_stuck && (index = (*worker->next_chunk)++) < heap->chunks.count;) {
    if (heap->names->id_bytes == 8)
      read_chunk(worker, index, 8);
    else
      read_chunk(worker, index, 4);
    if (worker->is_first)
      dump_progress(heap->progress, "following references", index, heap->chunks.count);
  }
  return NULL;
}

static bool map(DumpHeap *heap) {
  size_t object_count = (size_t)heap->graph.end + heap->classes.count; // With a list for each loader.
  heap->most_words += heap->most_words / (BLOCK_WORDS / LARGE_WORDS / 2) + (MOST_THREADS + 1) * BLOCK_WORDS;
  heap->mapped_bytes =
      object_count * (sizeof *heap->entries + 1) + (heap->most_words + heap->class_words) * sizeof *heap->words;
  void *memory =
      mmap(NULL, heap->mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return false;
  heap->entries = memory;
  heap->chunk_hints = (uint8_t *)(heap->entries + object_count);
  heap->words = (HeapRef *)(heap->chunk_hints + object_count / sizeof(HeapRef) * sizeof(HeapRef));
  heap->used_words = 1; // No object's index is 0, and the hints may end in that word.
  return true;
}

bool heap_read_objects(DumpHeap *heap) {
  if (!map(heap))
    return heap_refuse(heap, "the system refuses the %s of memory that its %s need",
                       text_bytes(heap->mapped_bytes).chars, text_counted(heap->record_count, "object").chars);
  _Atomic uint32_t next_chunk = 0;
  uint32_t count = gc_clamp(heap->chunks.count / 16, 1, gc_min(gc_processor_count(), MOST_THREADS)), started = 1;
  AUTO_FREE Worker *workers = memory_allocate(count, sizeof *workers);
  for (uint32_t i = 0; i < count; i++) {
    workers[i].heap = heap;
    workers[i].next_chunk = &next_chunk;
    workers[i].cursor.input = input_again(heap->input);
  }
  workers->is_first = true;
  while (started < count && pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
    started++;
  work(workers);
  bool is_stuck = false;
  for (uint32_t i = 0; i < count; i++) {
    if (i > 0 && i < started)
      pthread_join(workers[i].thread, NULL);
    is_stuck |= workers[i].is_stuck;
    heap->dangling_count += workers[i].dangling_count;
    input_leave(&workers[i].cursor.input);
  }
  return heap_has_room(heap) && (!is_stuck || heap_refuse(heap, "it changed or failed while it was being read"));
}
