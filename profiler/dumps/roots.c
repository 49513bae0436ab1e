// Adds what holds objects without being one: the classes, the loaders' lists of them, and the roots.
//
// In a dump that is not whole, much is held by objects or roots that are missing. So whatever the roots do not reach
// gets a stand-in: each object that nothing refers to, and then one of each ring that is left. The same goes for a dump
// by JDK 21, which leaves out what the stacks of parked virtual threads hold.
#include "profiler/dumps/heap.h"

static void add_root(DumpHeap *heap, HeapRef object, HeapRootKind kind, const char *name, HeapRef thread) {
  if (object)
    LIST_ADD(&heap->roots, (DumpRoot){object, {kind, name, thread}});
}

// The class of an instance, if it is a loader.
static const DumpClass *loader_class(const DumpHeap *heap, HeapRef object) {
  const DumpType *type = &heap->types[heap->entries[object].type];
  return type->storage == STORED_WORDS && !type->heap.is_class && type->class->extra == EXTRA_CLASSES ? type->class
                                                                                                      : NULL;
}

// The JVM ties a lambda's class to its loader, but lets other hidden classes go by themselves.
static bool lives_with_loader(const DumpClass *class) {
  return !strchr(class->name, '/') || strstr(class->name, "$$Lambda");
}

// Gives the loader's list room for `capacity` classes, if it has no list yet.
static void add_to_loader(DumpHeap *heap, const DumpClass *class, uint64_t capacity) {
  HeapRef *list =
      heap->words + entry_value(heap->entries[class->loader]) + loader_class(heap, class->loader)->slot_count;
  if (*list < heap->real_end) {
    *list = heap->graph.end++;
    heap->entries[*list] = entry_of(TYPE_OF_CLASS_LIST, heap->used_words + 2);
    heap->used_words += 2 + capacity;
  }
  HeapRef *classes = heap->words + entry_value(heap->entries[*list]);
  classes[classes[-1]++] = class->object;
}

void heap_add_classes(DumpHeap *heap) {
  DumpClass **classes = heap->classes.items;
  for (HeapTypeId id = TYPE_OF_FIRST_CLASS + 1; id < heap->graph.type_end; id += 2) {
    const DumpType *type = &heap->types[id];
    heap->entries[type->class->object] = entry_of(id, heap->used_words);
    for (uint32_t i = 0; i < type->heap.reference_count; i++)
      heap->words[heap->used_words++] = heap_find(heap, type->class->static_slots[i].field->value);
  }
  for (uint32_t i = 0; i < heap->root_records.count; i++) {
    const RootRecord *record = &heap->root_records.items[i];
    DumpClass *class = record->tag == HPROF_ROOT_STICKY_CLASS ? table_get(&heap->classes_by_id, record->id) : NULL;
    if (class)
      class->is_root = true;
  }
  Table counts = {0};
  for (uint32_t i = 0; i < heap->classes.count; i++) {
    DumpClass *class = classes[i];
    HeapRef loader = heap_find(heap, class->loader_id);
    const DumpClass *of_loader = loader_class(heap, loader);
    class->loader = of_loader && !heap_is_permanent_loader(of_loader) && !class->is_root ? loader : 0;
    class->is_root |= !class->loader && lives_with_loader(class);
    heap->types[class->type].class_object = class->is_root ? 0 : class->object;
    add_root(heap, class->is_root ? class->object : 0, HEAP_ROOT_CLASS, "loaded class", 0);
    table_add(&counts, class->loader, 1);
  }
  for (uint32_t i = 0; i < heap->classes.count; i++)
    if (classes[i]->loader && lives_with_loader(classes[i]))
      add_to_loader(heap, classes[i], table_sum(&counts, classes[i]->loader));
  table_clear(&counts);
}

// By thread, its object first and then from the outermost frame.
static int compare_roots(const void *a, const void *b) {
  const RootRecord *left = a, *right = b;
  int64_t left_depth = left->tag == HPROF_ROOT_THREAD_OBJECT ? INT64_MAX : left->frame;
  int64_t right_depth = right->tag == HPROF_ROOT_THREAD_OBJECT ? INT64_MAX : right->frame;
  if (left->thread != right->thread)
    return left->thread < right->thread ? -1 : 1;
  if (left_depth != right_depth)
    return left_depth > right_depth ? -1 : 1;
  return (left->order > right->order) - (left->order < right->order);
}

static void keep_failing_stack(DumpHeap *heap, const DumpTrace *trace, HeapRef thread) {
  RecordedStackFrame *frames = bump_allocate(&heap->memory, trace->count * sizeof *frames);
  heap->failing_stack = (RecordedStackTrace){.frames.items = frames};
  for (uint32_t i = 1; i < trace->count; i++)
    if (trace->frames[i])
      frames[heap->failing_stack.frames.count++] = trace->frames[i]->recorded;
  heap->dump.failing_stack = &heap->failing_stack;
  heap->dump.failing_thread = thread;
}

static void add_thread(DumpHeap *heap, HeapRef thread, const DumpTrace *trace) {
  const DumpClass *class = heap->types[heap->entries[thread].type].class;
  heap->has_virtual_roots |= class && strcmp(class->name, "java.lang.VirtualThread") == 0;
  add_root(heap, thread, HEAP_ROOT_THREAD, "running thread", thread);
  if (trace && trace->is_failing)
    keep_failing_stack(heap, trace, thread);
}

// Adds the classes of the frames from `*depth` in to `frame`.
static void add_frames(DumpHeap *heap, HeapRef thread, const DumpTrace *trace, uint32_t *depth, int32_t frame) {
  for (; trace && *depth > 0 && (int64_t)*depth > frame; --*depth) {
    const DumpFrame *running = trace->frames[*depth - 1];
    const DumpClass *class = running ? table_get(&heap->classes_by_id, running->class_id) : NULL;
    if (class && !class->is_root)
      add_root(heap, class->object, HEAP_ROOT_STACK, running->class_name, thread);
  }
}

static HeapRef follow_field(const DumpHeap *heap, HeapRef object, const char *name) {
  HeapObject read;
  heap->graph.read(&heap->graph, &object, 1, &read);
  const DumpType *type = &heap->types[read.type];
  for (uint32_t i = 0; object && type->class && !type->heap.is_class && i < type->class->slot_count; i++)
    if (strcmp(type->class->slots[i].field->name, name) == 0)
      return read.words[i];
  return 0;
}

static void add_parked(DumpHeap *heap, HeapRef holder, HeapRef object, const char *name) {
  if (!table_get(&heap->first_parked, holder))
    table_add(&heap->first_parked, holder, heap->parked.count + 1ULL);
  LIST_ADD(&heap->parked, (DumpRoot){object, {HEAP_ROOT_STACK, name, holder}});
}

// In Tenure's dumps a parked virtual thread's fields lead to all that its frames hold, so its roots are only names.
// Takes the records of such a thread, and returns how many they are, or 0 for any other thread.
static uint32_t take_parked_thread(DumpHeap *heap, const RootRecord *records, uint32_t count) {
  HeapRef thread = heap_find(heap, records->id), continuation = follow_field(heap, thread, "cont");
  const DumpTrace *trace = table_get(&heap->names->traces, (uint32_t)records->frame);
  if (!trace || !follow_field(heap, thread, "runContinuation") || !follow_field(heap, continuation, "<references>"))
    return 0;
  for (uint32_t i = 0; i < trace->count && !table_get(&heap->first_parked, thread); i++)
    if (trace->frames[i] && !trace->frames[i]->class.hidden && !text_is_library_class(&trace->frames[i]->class))
      add_parked(heap, thread, continuation, trace->frames[i]->parked_name);
  uint32_t taken = 1;
  for (; taken < count && records[taken].thread == records->thread; taken++) {
    const DumpFrame *frame = (uint32_t)records[taken].frame < trace->count ? trace->frames[records[taken].frame] : NULL;
    HeapRef object = heap_find(heap, records[taken].id);
    if (frame && object)
      add_parked(heap, continuation, object, frame->local_name);
  }
  return taken;
}

static void visit_frames(const HeapGraph *graph, HeapRef object, HeapRootVisitor *visitor) {
  const DumpHeap *heap = (const DumpHeap *)graph;
  for (uint64_t i = table_sum(&heap->first_parked, object) - 1;
       i < heap->parked.count && heap->parked.items[i].root.thread == object; i++)
    visitor->visit(visitor, heap->parked.items[i].object, &heap->parked.items[i].root);
}

static void add_recorded_roots(DumpHeap *heap) {
  static const struct {
    HeapRootKind kind;
    const char *name;
  } by_tag[UINT8_MAX + 1] = {
      [HPROF_ROOT_JNI_GLOBAL] = {HEAP_ROOT_GLOBAL, "JNI global reference"},
      [HPROF_ROOT_JNI_LOCAL] = {HEAP_ROOT_STACK, "local handle"},
      [HPROF_ROOT_JAVA_FRAME] = {HEAP_ROOT_STACK, "local variable"},
      [HPROF_ROOT_NATIVE_STACK] = {HEAP_ROOT_STACK, "native stack"},
      [HPROF_ROOT_THREAD_BLOCK] = {HEAP_ROOT_STACK, "local handle"},
      [HPROF_ROOT_MONITOR_USED] = {HEAP_ROOT_STACK, "held lock"},
      [HPROF_ROOT_JNI_MONITOR] = {HEAP_ROOT_STACK, "held lock"},
      [HPROF_ROOT_INTERNED_STRING] = {HEAP_ROOT_GLOBAL, "interned string"},
      [HPROF_ROOT_DEBUGGER] = {HEAP_ROOT_GLOBAL, "debugger"},
  };
  RootRecord *records = heap->root_records.items;
  uint32_t count = heap->root_records.count, depth = 0;
  const DumpTrace *trace = NULL;
  HeapRef thread = 0;
  if (count > 0)
    qsort(records, count, sizeof *records, compare_roots);
  for (uint32_t i = 0; i < count; i++) {
    const RootRecord *record = &records[i];
    uint32_t taken =
        heap->is_tenures && record->tag == HPROF_ROOT_THREAD_OBJECT ? take_parked_thread(heap, record, count - i) : 0;
    if (taken > 0) {
      i += taken - 1;
      continue;
    }
    HeapRef object = heap_find(heap, record->id);
    bool is_local = record->tag == HPROF_ROOT_JAVA_FRAME || record->tag == HPROF_ROOT_JNI_LOCAL;
    if (record->tag == HPROF_ROOT_THREAD_OBJECT) {
      trace = table_get(&heap->names->traces, (uint32_t)record->frame);
      depth = trace ? trace->count : 0;
      add_thread(heap, thread = object, trace);
    } else if (by_tag[record->tag].name) {
      add_frames(heap, thread, trace, &depth, record->frame);
      const DumpFrame *frame =
          is_local && trace && (uint32_t)record->frame < trace->count ? trace->frames[record->frame] : NULL;
      HeapRootKind kind = by_tag[record->tag].kind;
      add_root(heap, object, kind, frame ? frame->local_name : by_tag[record->tag].name,
               kind == HEAP_ROOT_STACK ? thread : 0);
    } else if (record->tag != HPROF_ROOT_STICKY_CLASS || !table_get(&heap->classes_by_id, record->id)) {
      add_root(heap, object, HEAP_ROOT_GLOBAL, "variable of the JVM", 0);
    }
    if (i + 1 == count || records[i + 1].thread != record->thread) {
      add_frames(heap, thread, trace, &depth, -1);
      trace = NULL;
      thread = 0;
    }
  }
}

// Stand-ins.

typedef struct {
  const DumpHeap *heap;
  uint64_t *bits;
  LIST_OF(HeapRef) stack;
  bool met_stack; // An object with a stack in it.
} Marks;

static bool has_bit(const uint64_t *bits, HeapRef object) { return bits[object / 64] >> object % 64 & 1; }
static void set_bit(uint64_t *bits, HeapRef object) { bits[object / 64] |= 1ULL << object % 64; }

static void mark(Marks *marks, HeapRef object) {
  if (!has_bit(marks->bits, object)) {
    set_bit(marks->bits, object);
    LIST_ADD(&marks->stack, object);
  }
}

// Marks what the last objects on the stack refer to.
static void mark_targets(Marks *marks, uint32_t count) {
  const HeapGraph *graph = &marks->heap->graph;
  HeapObject objects[HEAP_READ_BATCH];
  marks->stack.count -= count;
  graph->read(graph, marks->stack.items + marks->stack.count, count, objects);
  for (const HeapObject *object = objects; object < objects + count; object++) {
    const HeapType *type = &marks->heap->types[object->type].heap;
    for (uint32_t i = type->form == HEAP_REFERENCE_ARRAY ? object->length : type->reference_count; i-- > 0;)
      mark(marks, object->words[i]);
    mark(marks, object->class_object);
    marks->met_stack |= marks->heap->types[object->type].has_stack;
  }
}

static void mark_from(Marks *marks, HeapRef object) {
  for (mark(marks, object); marks->stack.count > 0;)
    mark_targets(marks, gc_min(marks->stack.count, HEAP_READ_BATCH));
}

static void find_orphans(DumpHeap *heap) {
  size_t word_count = heap->graph.end / 64 + 1;
  AUTO_FREE uint64_t *reached_bits = memory_allocate(word_count, 8), *target_bits = memory_allocate(word_count, 8);
  Marks reached = {.heap = heap, .bits = reached_bits}, targets = {.heap = heap, .bits = target_bits};
  reached_bits[0] = target_bits[0] = 1; // Null.
  for (uint32_t i = 0; i < heap->roots.count; i++)
    mark_from(&reached, heap->roots.items[i].object);
  if (!heap->dump.missing && !reached.met_stack) {
    free(reached.stack.items);
    return;
  }
  heap->orphans = bump_allocate(&heap->memory, word_count * 8);
  for (uint32_t i = 0; i < heap->classes.count; i++) {
    HeapRef class = heap->classes.items[i]->object;
    if (!has_bit(reached_bits, class))
      set_bit(heap->orphans, class);
    mark_from(&reached, class);
  }
  for (HeapRef object = 1; object < heap->graph.end; object++)
    if (!has_bit(reached_bits, object)) {
      targets.stack.count = 0;
      LIST_ADD(&targets.stack, object);
      mark_targets(&targets, 1);
    }
  for (int rings = 0; rings <= 1; rings++)
    for (HeapRef object = 1; object < heap->graph.end; object++)
      if (!has_bit(reached_bits, object) && (rings || !has_bit(target_bits, object))) {
        set_bit(heap->orphans, object);
        mark_from(&reached, object);
      }
  free(reached.stack.items);
  free(targets.stack.items);
}

static void visit_roots(const HeapGraph *graph, HeapRootVisitor *visitor) {
  const DumpHeap *heap = (const DumpHeap *)graph;
  HeapRoot stand_in = {HEAP_ROOT_STACK,
                       heap->dump.missing ? "something that is missing from the dump"
                                          : "a virtual thread's stack that the dump leaves out, or nothing",
                       0};
  for (uint32_t i = 0; i < heap->roots.count; i++)
    visitor->visit(visitor, heap->roots.items[i].object, &heap->roots.items[i].root);
  for (HeapRef object = 1; heap->orphans && object < graph->end; object++)
    if (has_bit(heap->orphans, object))
      visitor->visit(visitor, object, &stand_in);
}

void heap_find_roots(DumpHeap *heap) {
  heap->graph.visit_roots = visit_roots;
  heap->graph.visit_frames = visit_frames;
  if (heap->dump.lost_roots && heap->names->failing)
    keep_failing_stack(heap, heap->names->failing, 0);
  add_recorded_roots(heap);
  if (heap->dump.missing || (heap->has_stacks && !heap->has_virtual_roots && !heap->is_tenures))
    find_orphans(heap);
}
