// A dump does not say how large its objects were, but their ids are their addresses, and nearly every kind of object
// lies right before another somewhere. So the least gap after each kind is measured, and of all the layouts that JVMs
// have, the one that explains most gaps is taken. Classes with bytes that a dump does not list keep their measured
// size.
#include "profiler/dumps/heap.h"

enum {
  MEASURED_LENGTHS = 16,    // Arrays that are shorter than this are kinds of their own.
  LEAST_MATCHES = 12,       // With fewer, the ids are taken not to be addresses.
  OVERLAP_PENALTY = 4,      // A gap that is too wide may be a hole, but one that is too narrow is against the layout.
  MOST_HIDDEN_BYTES = 1024, // Three groups of contended fields come to half of this.
  MOST_ALIGNMENT_BYTES = 256,
};

typedef enum {
  PACK_TIGHTLY,  // HotSpot from 15 and Android: a class fills the holes among its superclass's fields.
  PACK_BY_WORDS, // Earlier HotSpot: it begins at the next reference's place.
  PACK_ONWARD,   // Tenure: it begins where they end.
} Packing;

typedef struct {
  uint32_t id_bytes, reference_bytes, header_bytes, array_header_bytes;
} Shape;

// The first for each size of id is the most common.
static const Shape shapes[] = {
    {8, 4, 12, 16}, {8, 8, 12, 16},                                 // Compressed class pointers.
    {8, 4, 8, 12},  {8, 8, 8, 12},                                  // Compact headers.
    {8, 8, 16, 24}, {8, 4, 16, 24}, {8, 8, 16, 20}, {8, 4, 16, 20}, // Neither, before and from JDK 22.
    {4, 4, 8, 12},                                                  // 32 bits, and Android.
    {4, 4, 8, 16},                                                  // Tenure.
};

typedef struct {
  Shape shape;
  Packing packing;
  uint32_t alignment_bytes;
} Layout;

// 0 stands for none.
typedef struct {
  uint32_t *instances;  // By type.
  DumpEntry with_stack; // Of the objects that have a stack in them, the one with the least gap.
  uint32_t arrays[TYPE_OF_FIRST_CLASS][MEASURED_LENGTHS];
} Gaps;

static uint64_t align(uint64_t size_bytes, uint32_t alignment) {
  return (size_bytes + alignment - 1) & -(uint64_t)alignment;
}

// The records of arrays are cut to fit in 4 GB, so such an array is taken to reach to the next object.
static void lengthen(DumpHeap *heap, HeapRef object, uint64_t gap_bytes) {
  DumpEntry *entry = &heap->entries[object];
  uint32_t element_bytes = 1U << entry->type % 4, header_bytes = 16;
  uint64_t length = (gap_bytes - header_bytes) / element_bytes;
  if (entry_value(*entry) * element_bytes > UINT32_MAX - 64 && length > entry_value(*entry) && length <= INT32_MAX)
    *entry = entry_of(entry->type, length);
}

static inline void note_gap(DumpHeap *heap, Gaps *gaps, HeapRef object, uint64_t gap_bytes) {
  DumpEntry entry = heap->entries[object];
  const DumpType *type = &heap->types[entry.type];
  uint32_t *least = &gaps->instances[entry.type];
  if (UNLIKELY(gap_bytes > UINT32_MAX)) {
    if (type->heap.form == HEAP_DATA_ARRAY)
      lengthen(heap, object, gap_bytes);
    return;
  }
  if (UNLIKELY(type->has_stack) && gap_bytes - 1 < (uint32_t)(*least - 1))
    gaps->with_stack = entry;
  if (type->storage == STORED_LENGTH && entry.low < MEASURED_LENGTHS)
    least = &gaps->arrays[entry.type][entry.low];
  if (gap_bytes - 1 < (uint32_t)(*least - 1))
    *least = gap_bytes;
}

static void measure_gaps(DumpHeap *heap, Gaps *gaps) {
  HeapRef object = 0;
  uint64_t previous = 0;
  for (uint32_t i = 0; i < heap->ids.regions.count; i++) {
    const IdRegion *region = heap->ids.regions.items[i];
    for (uint32_t page = 0; page < IDS_REGION_PAGES; page++)
      for (uint32_t cell = 0; region->pages[page] != heap->ids.empty_page && cell < IDS_PAGE_CELLS; cell++)
        for (uint32_t bits = region->pages[page][cell].bits; bits; bits &= bits - 1) {
          uint64_t slot =
              region->number * IDS_REGION_SLOTS + page * IDS_PAGE_SLOTS + cell * IDS_CELL_SLOTS + __builtin_ctz(bits);
          note_gap(heap, gaps, object++, (slot - previous) * 8);
          previous = slot;
        }
  }
}

// Where fields that begin at `start` end. Narrow ones fill the padding before the widest.
static uint32_t pack(const Layout *layout, uint32_t start, const DumpField *fields, uint32_t count) {
  uint32_t counts[9] = {0}, widest = 1, references = 0, end = start; // By width.
  for (const DumpField *field = fields; field < fields + count; field++) {
    // These are no statics, or on Android are the header.
    if (field->name[0] == '<' || strncmp(field->name, "shadow$_", 8) == 0)
      continue;
    uint32_t width = hprof_type_bytes(field->type, layout->shape.reference_bytes);
    references += field->type == HPROF_OBJECT && width == 4;
    counts[width]++;
    widest = gc_max(widest, width);
    end += width;
  }
  if (layout->packing == PACK_TIGHTLY)
    return end;
  if (layout->packing == PACK_BY_WORDS && counts[1] + counts[2] > 0)
    counts[4] -= references;
  uint32_t padding = -start & (widest - 1);
  for (uint32_t width = 4; width > 0; width /= 2)
    padding -= gc_min(counts[width], padding / width) * width;
  return layout->packing == PACK_BY_WORDS ? align(end + padding, layout->shape.reference_bytes) : end + padding;
}

// Sets the sizes of all types but those of classes, and returns how well they explain the gaps.
static int64_t try_layout(DumpHeap *heap, const Layout *layout, const Gaps *gaps) {
  int64_t score = 0;
  for (HeapTypeId id = 0; id < heap->graph.type_end; id++) {
    DumpType *type = &heap->types[id];
    const DumpClass *class = type->class;
    bool is_data = type->heap.form == HEAP_DATA_ARRAY;
    if (id == TYPE_OF_UNKNOWN_CLASS) {
      type->base_bytes = layout->shape.header_bytes;
      type->element_bytes = 1;
    } else if (type->heap.form != HEAP_INSTANCE && id != TYPE_OF_CLASS_LIST) {
      type->element_bytes = hprof_type_bytes(is_data ? id : HPROF_OBJECT, layout->shape.reference_bytes);
      type->base_bytes = align(layout->shape.array_header_bytes, type->element_bytes);
    } else if (class && !type->heap.is_class) {
      uint32_t start = class->super ? heap->types[class->super->type].base_bytes : layout->shape.header_bytes;
      type->base_bytes = pack(layout, start, class->fields, class->field_count);
    }
    uint32_t kinds = is_data ? MEASURED_LENGTHS : class && type->heap.form == HEAP_INSTANCE && !type->heap.is_class;
    for (uint32_t length = 0; length < kinds; length++) {
      uint64_t gap_bytes = is_data ? gaps->arrays[id][length] : gaps->instances[id];
      uint64_t size_bytes = align(type->base_bytes + length * type->element_bytes, layout->alignment_bytes);
      score += gap_bytes == size_bytes ? 1 : gap_bytes > 0 && gap_bytes < size_bytes ? -OVERLAP_PENALTY : 0;
    }
  }
  return score;
}

static Layout choose_layout(DumpHeap *heap, const Gaps *gaps, bool *is_measured) {
  uint32_t alignment_bytes = 8 << __builtin_ctzll(heap->ids.slot_bits | MOST_ALIGNMENT_BYTES / 8);
  Layout best = {0};
  int64_t best_score = LEAST_MATCHES - 1;
  for (const Shape *shape = shapes; shape < shapes + sizeof shapes / sizeof *shapes; shape++) {
    if (shape->id_bytes != heap->names->id_bytes)
      continue;
    if (best.alignment_bytes == 0)
      best = (Layout){*shape, PACK_TIGHTLY, 8};
    for (Packing packing = PACK_TIGHTLY; packing <= PACK_ONWARD; packing++) {
      Layout layout = {*shape, packing, alignment_bytes};
      int64_t score = try_layout(heap, &layout, gaps);
      if (score > best_score) {
        best_score = score;
        best = layout;
      }
    }
  }
  *is_measured = best_score >= LEAST_MATCHES;
  try_layout(heap, &best, gaps);
  return best;
}

// What a class hides is the least that the gap of any of its subclasses leaves unexplained.
static void add_hidden_bytes(DumpHeap *heap, const uint32_t *gaps) {
  AUTO_FREE uint32_t *least = memory_allocate(heap->graph.type_end, sizeof *least); // One more than that, or 0.
  for (HeapTypeId id = TYPE_OF_FIRST_CLASS; id < heap->graph.type_end; id += 2) {
    uint32_t *hidden = &least[heap->types[id].class->hider], rest_bytes = gaps[id] - heap->types[id].base_bytes;
    if (rest_bytes <= MOST_HIDDEN_BYTES && rest_bytes < *hidden - 1)
      *hidden = rest_bytes + 1;
  }
  for (HeapTypeId id = TYPE_OF_FIRST_CLASS; id < heap->graph.type_end; id += 2)
    if (heap->types[id].class->hider)
      heap->types[id].base_bytes += gc_less(least[heap->types[id].class->hider], 1);
}

// Prefers the gap to the size that was worked out if no object fits in the difference, or holes among fields are
// likely.
static void correct(DumpType *type, const Layout *layout, uint32_t gap_bytes) {
  bool has_slack = layout->shape.header_bytes > 8 || type->heap.is_class || type->class->hider;
  if (has_slack && type->heap.form == HEAP_INSTANCE && gap_bytes > type->base_bytes &&
      gap_bytes <= align(type->base_bytes + 8, layout->alignment_bytes))
    type->base_bytes = gap_bytes;
}

void heap_measure(DumpHeap *heap) {
  AUTO_FREE uint32_t *least = memory_allocate(heap->graph.type_end, sizeof *least);
  Gaps gaps = {.instances = least};
  bool is_measured, are_addresses = heap->ids.slot_bits >> 61 == 0;
  if (are_addresses)
    measure_gaps(heap, &gaps);
  Layout layout = choose_layout(heap, &gaps, &is_measured);
  heap->dump.layout = (DumpLayout){layout.shape.reference_bytes, layout.shape.header_bytes, layout.alignment_bytes};
  heap->has_stacks = gaps.with_stack.type != 0;
  if (heap->has_stacks)
    least[gaps.with_stack.type] = gc_less(least[gaps.with_stack.type], heap_stack_bytes(heap, gaps.with_stack));

  if (!is_measured)
    memset(least, 0, heap->graph.type_end * sizeof *least);
  add_hidden_bytes(heap, least);

  uint32_t class_bytes = 0; // A class object is an instance of java.lang.Class with the statics at its end.
  for (HeapTypeId id = TYPE_OF_FIRST_CLASS; id < heap->graph.type_end; id += 2) {
    correct(&heap->types[id], &layout, least[id]);
    if (strcmp(heap->types[id].class->name, "java.lang.Class") == 0)
      class_bytes = align(heap->types[id].base_bytes, layout.alignment_bytes);
  }
  for (HeapTypeId id = TYPE_OF_FIRST_CLASS + 1; id < heap->graph.type_end; id += 2) {
    const DumpClass *class = heap->types[id].class;
    heap->types[id].base_bytes = pack(&layout, class_bytes, class->statics, class->static_count - DUMP_HELD_BY_CLASS);
    correct(&heap->types[id], &layout, least[id]);
  }
}
