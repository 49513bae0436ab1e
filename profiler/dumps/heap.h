// One dump in memory, and the steps that bring it there, which dump.c takes in the order in which they stand here.
//
// The file is read twice. The first pass only finds the objects, so that the second can number each reference as it
// meets it, on all processors and in any order. What stays in memory is nine bytes for each object and four for each
// reference. The contents of objects stay in the file.
#pragma once

#include "gc/memory.h"
#include "profiler/dumps/dump.h"
#include "profiler/dumps/ids.h"
#include "profiler/dumps/names.h"

#define DUMP_MOST_OBJECTS UINT32_C(4000000000)

enum {
  DUMP_MOST_CLASSES = 8000000,
  DUMP_CONTENTS_BYTES = 256, // How much of a primitive array can be read back.
  DUMP_HELD_BY_CLASS = 4,    // Its superclass, loader, signers and protection domain.
  DUMP_OBJECT_BYTES = 13,    // Of memory for each object, with the leak finder's.
};

// The arrays of each HprofType have its number. Each class has two types: its instances', and the next for itself.
enum { TYPE_OF_UNKNOWN_CLASS, TYPE_OF_CLASS_LIST, TYPE_OF_FIRST_CLASS = HPROF_LONG + 1 };

typedef struct {
  const char *owner, *name;
  HprofType type;
  uint64_t value; // Of a static field.
} DumpField;

// A field of an instance that is a reference, and where its record has it.
typedef struct {
  const DumpField *field;
  uint32_t offset_bytes;
} DumpSlot;

// What its instances have beyond their references.
typedef enum {
  EXTRA_NONE,
  EXTRA_CLASSES,  // A loader has one more reference, to a list of its classes that the JVM keeps outside the heap.
  EXTRA_CAPACITY, // The word after the references has the capacity of a direct buffer that owns its memory,
  EXTRA_STACK,    // or the size in words of the stack that is in the object, which is a virtual thread's.
} DumpExtra;

typedef struct DumpClass {
  const char *name;
  uint64_t id, super_id, loader_id;
  DumpField *fields, *statics; // The latter end with the DUMP_HELD_BY_CLASS.
  uint32_t field_count, static_count;

  // The rest is worked out after the first pass.
  const struct DumpClass *super;
  HeapTypeId type;        // 0 until then.
  HeapRef object, loader; // The latter is 0 if it is permanent.
  bool is_root;
  HeapTypeId hider; // The nearest class, from this one up, that may have bytes which a dump does not list, or 0.
  uint32_t depth;
  uint32_t data_bytes; // In the record of an instance.
  DumpSlot *slots, *static_slots;
  uint32_t slot_count;
  DumpExtra extra;
  uint32_t extra_offset_bytes, cleaner_slot;
} DumpClass;

typedef enum {
  STORED_LENGTH, // The entry has the length of an array without references.
  STORED_INLINE, // It has the object's only reference, if there is one.
  STORED_WORDS,  // It has the index of the references in `words`.
  STORED_ARRAY,  // The same, and the two words before them are the length and how many elements are not null.
} DumpStorage;

typedef struct {
  HeapType heap;
  DumpStorage storage;
  bool has_stack;
  HeapRef class_object;
  uint32_t base_bytes, element_bytes; // An object's size, before it is aligned.
  const DumpClass *class;             // NULL below TYPE_OF_FIRST_CLASS.
} DumpType;

typedef struct {
  _Alignas(uint64_t) uint32_t low;
  uint32_t high : 8, type : 24;
} DumpEntry;

static inline DumpEntry entry_of(HeapTypeId type, uint64_t value) { return (DumpEntry){value, value >> 32, type}; }
static inline uint64_t entry_value(DumpEntry entry) { return (uint64_t)entry.high << 32 | entry.low; }

// A stretch of the file with nothing but the records of instances and arrays.
typedef struct {
  uint64_t start, end;
  HeapRef lowest, highest;
} DumpChunk;

typedef struct {
  uint64_t id;
  HprofSubrecord tag;
  uint32_t thread; // Its serial number.
  int32_t frame;   // For a thread's object, the serial number of its trace.
  uint32_t order;
} RootRecord;

typedef struct {
  HeapRef object;
  HeapRoot root;
} DumpRoot;

// For looking up ids, which threads must not share.
typedef struct {
  Input input;
  TableCache pages, classes;
} DumpCursor;

typedef struct {
  FILE *terminal;
  uint64_t next_nanos;
  bool is_shown;
} DumpProgress;

// Says how far a step is, if it is time to. `total` is 0 if it is not known, and `done` is then in bytes.
void dump_progress(DumpProgress *progress, const char *step, uint64_t done, uint64_t total);

typedef struct {
  HeapGraph graph;
  DumpEntry *entries; // By HeapRef.
  HeapRef *words;
  DumpType *types;  // Those of a class come after its superclass's.
  HeapRef real_end; // The loaders' lists follow.
  Dump dump;

  Input *input;
  DumpNames *names;
  DumpProgress *progress;
  uint64_t room_bytes; // The memory that it may take.
  char *refusal;
  Bump memory;

  Ids ids;
  Table classes_by_id;
  LIST_OF(DumpClass *) classes;
  LIST_OF(DumpChunk) chunks;
  LIST_OF(RootRecord) root_records;
  uint64_t record_count;            // Of objects and classes.
  uint64_t most_words, class_words; // Bounds on what each need of `words`.
  uint32_t micros;                  // Since the header's time.
  bool has_started, is_cut, is_tenures, lacks_names;
  bool ends_in_objects;     // After the last root.
  uint64_t damage_position; // Of the first record that makes no sense, or 0.

  uint8_t *chunk_hints; // By HeapRef: the low bits of its chunk's index.
  size_t mapped_bytes;  // Of those, the entries and the words.
  _Atomic uint64_t used_words;
  uint64_t dangling_count; // Of references to objects that the file lacks.
  DumpCursor *cursor;

  LIST_OF(DumpRoot) roots;
  // For `visit_frames`. The `thread` of each is the object that it hangs from, and the table has 1 + its first index.
  LIST_OF(DumpRoot) parked;
  Table first_parked;
  bool has_stacks, has_virtual_roots; // Objects with a stack in them, and virtual threads among the roots.
  uint64_t *orphans;                  // A bit for each object that stands in for a root, or NULL.
  RecordedStackTrace failing_stack;
} DumpHeap;

// Sets the refusal, unless there is one, and returns false.
__attribute__((format(printf, 2, 3))) bool heap_refuse(DumpHeap *heap, const char *format, ...);

// For what has been found so far.
static inline uint64_t heap_needed_bytes(const DumpHeap *heap) {
  return heap->record_count * DUMP_OBJECT_BYTES + heap->used_words * sizeof(HeapRef) + heap->memory.size_bytes +
         heap->ids.memory.size_bytes + heap->ids.by_number.capacity * sizeof(TableEntry) +
         heap->root_records.count * (sizeof(RootRecord) + sizeof(DumpRoot));
}

// Refuses unless there is that much.
bool heap_has_room(DumpHeap *heap);

// Each returns false if it refuses.
bool heap_scan(DumpHeap *heap); // Reads records to the end of the next dump, of the file or of what makes sense.
bool heap_define_types(DumpHeap *heap);
bool heap_read_objects(DumpHeap *heap);
void heap_add_classes(DumpHeap *heap);
void heap_measure(DumpHeap *heap);
void heap_present(DumpHeap *heap); // Fills in the graph's functions.
void heap_find_roots(DumpHeap *heap);

static inline HeapRef heap_find(const DumpHeap *heap, uint64_t id) {
  return ids_find(&heap->ids, &heap->cursor->pages, id);
}

// The stack in an object that has one, with a bit for each place where a reference could be.
static inline uint64_t heap_stack_bytes(const DumpHeap *heap, DumpEntry entry) {
  uint64_t size_bytes = heap->words[entry_value(entry) + heap->types[entry.type].class->slot_count] * sizeof(uint64_t);
  return size_bytes + (size_bytes / heap->dump.layout.reference_bytes + 63) / 64 * 8;
}

// Whether the instances of a class are the JDK's or Android's own loaders, whose classes never unload.
bool heap_is_permanent_loader(const DumpClass *class);

// Finds a field of an instance by its simple name, the nearest class's first. Its `field` is NULL if there is none.
DumpSlot heap_field(const DumpClass *class, const char *name, uint32_t id_bytes);

// The size of a value, or 0 if `type` is none.
static inline uint32_t hprof_type_bytes(uint32_t type, uint32_t reference_bytes) {
  return type == HPROF_OBJECT ? reference_bytes : type >= HPROF_BOOLEAN && type <= HPROF_LONG ? 1U << type % 4 : 0;
}

static inline bool hprof_is_object(uint8_t tag) {
  return (tag >= HPROF_INSTANCE && tag <= HPROF_PRIMITIVE_ARRAY) || tag == HPROF_ARRAY_WITHOUT_DATA;
}

typedef struct {
  HprofSubrecord tag;
  uint64_t id, class_id; // A primitive array has its HprofType for a class.
  uint32_t length;       // In bytes, for an instance.
  uint64_t body_bytes;
} ObjectRecord;

// Takes all but the body of the object whose tag is next in the window. Returns false if the input ends first.
__attribute__((always_inline)) static inline bool hprof_read_object(Input *input, uint32_t id_bytes,
                                                                    ObjectRecord *out) {
  HprofSubrecord tag = *input->at;
  uint32_t head_bytes = 9 + id_bytes + (tag == HPROF_INSTANCE || tag == HPROF_OBJECT_ARRAY ? id_bytes : 1);
  if (!input_need(input, head_bytes))
    return false;
  const uint8_t *rest = input->at + 5 + id_bytes;
  *out = (ObjectRecord){.tag = tag, .id = input_decode(input->at + 1, id_bytes)};
  input->at += head_bytes;
  if (tag == HPROF_INSTANCE) {
    out->class_id = input_decode(rest, id_bytes);
    out->body_bytes = out->length = input_decode(rest + id_bytes, 4);
  } else if (tag == HPROF_OBJECT_ARRAY) {
    out->length = input_decode(rest, 4);
    out->class_id = input_decode(rest + 4, id_bytes);
    out->body_bytes = (uint64_t)out->length * id_bytes;
  } else {
    out->length = input_decode(rest, 4);
    out->class_id = rest[4];
    out->body_bytes = tag == HPROF_PRIMITIVE_ARRAY ? (uint64_t)out->length << rest[4] % 4 : 0;
  }
  return true;
}

static inline bool hprof_is_primitive_array(const ObjectRecord *record) { return record->tag >= HPROF_PRIMITIVE_ARRAY; }

// How much of the body there is on a second reading.
static inline uint64_t heap_body_bytes(const DumpHeap *heap, const ObjectRecord *record) {
  bool is_abridged = heap->input->stream && hprof_is_primitive_array(record);
  return is_abridged ? gc_min(record->body_bytes, DUMP_CONTENTS_BYTES) : record->body_bytes;
}
