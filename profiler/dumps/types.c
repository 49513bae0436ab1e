// Joins each class to its superclass, and works out where the records of its instances have their references. Such a
// record has the fields of the class itself first, and those of java.lang.Object last.
#include "profiler/dumps/heap.h"

// No JVM could load more, and they bound what a damaged file can cost.
enum { DEEPEST_HIERARCHY = 4096, MOST_SLOTS = 1 << 25 };

// What the JVM knows of some classes and a dump does not say. Subclasses inherit it.
static const struct {
  const char *name, *extra_field;
  HeapStrength strength;
  DumpExtra extra;
} special[] = {
    {"java.lang.ref.SoftReference", .strength = HEAP_SOFT},
    {"java.lang.ref.WeakReference", .strength = HEAP_WEAK},
    {"java.lang.ref.FinalReference", .strength = HEAP_FINAL},
    {"java.lang.ref.FinalizerReference", .strength = HEAP_FINAL}, // Android's.
    {"java.lang.ref.PhantomReference", .strength = HEAP_PHANTOM},
    {"java.lang.ClassLoader", .extra = EXTRA_CLASSES},
    {"java.nio.DirectByteBuffer", "capacity", .extra = EXTRA_CAPACITY},
    {"jdk.internal.vm.StackChunk", "size", .extra = EXTRA_STACK},
};

// The classes to which some HotSpot adds fields of its own, or padding against contention.
static const char *const with_hidden_bytes[] = {
    "java.lang.Class",
    "java.lang.ClassLoader",
    "java.lang.InternalError",
    "java.lang.Module",
    "java.lang.StackFrameInfo",
    "java.lang.Thread",
    "java.lang.invoke.CallSite",
    "java.lang.invoke.MemberName",
    "java.lang.invoke.MethodHandleNatives$CallSiteContext",
    "java.lang.invoke.ResolvedMethodName",
    "java.util.concurrent.ConcurrentHashMap$CounterCell",
    "java.util.concurrent.Exchanger$Node",
    "java.util.concurrent.Exchanger$Slot",
    "java.util.concurrent.ForkJoinPool",
    "java.util.concurrent.ForkJoinPool$WorkQueue",
    "java.util.concurrent.SubmissionPublisher$BufferedSubscription",
    "java.util.concurrent.atomic.Striped64$Cell",
    "jdk.internal.vm.StackChunk",
    NULL,
};

static const char *const permanent_loaders[] = {
    "jdk.internal.loader.ClassLoaders$AppClassLoader",
    "jdk.internal.loader.ClassLoaders$PlatformClassLoader",
    "sun.misc.Launcher$AppClassLoader",
    "sun.misc.Launcher$ExtClassLoader",
    "java.lang.BootClassLoader",
    "dalvik.system.PathClassLoader",
    NULL,
};

static bool is_among(const char *name, const char *const *names) {
  while (*names && strcmp(name, *names) != 0)
    names++;
  return *names;
}

bool heap_is_permanent_loader(const DumpClass *class) { return is_among(class->name, permanent_loaders); }

DumpSlot heap_field(const DumpClass *class, const char *name, uint32_t id_bytes) {
  uint32_t offset_bytes = 0;
  for (; class; class = class->super)
    for (const DumpField *field = class->fields; field < class->fields + class->field_count; field++) {
      if (strcmp(field->name, name) == 0)
        return (DumpSlot){field, offset_bytes};
      offset_bytes += hprof_type_bytes(field->type, id_bytes);
    }
  return (DumpSlot){0};
}

static bool is_field(const DumpField *field, const char *owner, const char *name) {
  return strcmp(field->name, name) == 0 && strcmp(field->owner, owner) == 0;
}

// The slot of a field, or `slot_count`.
static uint32_t find_slot(const DumpClass *class, const char *owner, const char *name) {
  uint32_t index = 0;
  while (index < class->slot_count && !is_field(class->slots[index].field, owner, name))
    index++;
  return index;
}

static void list_slots(DumpHeap *heap, DumpClass *class) {
  const DumpClass *super = class->super ?: &(DumpClass){0};
  class->slots = bump_allocate(&heap->memory, (class->field_count + super->slot_count) * sizeof *class->slots);
  for (const DumpField *field = class->fields; field < class->fields + class->field_count; field++) {
    // The collector's list of the references that it has met holds none of them.
    if (field->type == HPROF_OBJECT && !is_field(field, "java.lang.ref.Reference", "discovered"))
      class->slots[class->slot_count++] = (DumpSlot){field, class->data_bytes};
    class->data_bytes += hprof_type_bytes(field->type, heap->names->id_bytes);
  }
  for (const DumpSlot *slot = super->slots; slot && slot < super->slots + super->slot_count; slot++)
    class->slots[class->slot_count++] = (DumpSlot){slot->field, class->data_bytes + slot->offset_bytes};
  class->data_bytes += super->data_bytes;
}

static DumpType instance_type(DumpHeap *heap, DumpClass *class) {
  DumpType type = {.class = class, .storage = STORED_WORDS};
  list_slots(heap, class);
  if (class->super) {
    type.heap.strength = heap->types[class->super->type].heap.strength;
    class->extra = class->super->extra;
    class->extra_offset_bytes = class->super->extra_offset_bytes + class->data_bytes - class->super->data_bytes;
    class->hider = class->super->hider;
  }
  class->hider = is_among(class->name, with_hidden_bytes) ? class->type : class->hider;
  for (size_t i = 0; i < sizeof special / sizeof *special; i++) {
    if (strcmp(class->name, special[i].name) != 0)
      continue;
    DumpSlot extra = heap_field(class, special[i].extra_field ?: "", heap->names->id_bytes);
    type.heap.strength = special[i].strength;
    class->extra = !special[i].extra_field || (extra.field && extra.field->type == HPROF_INT) ? special[i].extra : 0;
    class->extra_offset_bytes = extra.offset_bytes;
  }
  if (type.heap.strength != HEAP_STRONG)
    type.heap.referent_word = find_slot(class, "java.lang.ref.Reference", "referent");
  if (type.heap.referent_word == class->slot_count)
    type.heap.strength = HEAP_STRONG;
  if (class->extra == EXTRA_CAPACITY)
    class->cleaner_slot = find_slot(class, "java.nio.DirectByteBuffer", "cleaner");
  type.has_stack = class->extra == EXTRA_STACK;
  type.heap.reference_count = class->slot_count + (class->extra == EXTRA_CLASSES);
  if (class->slot_count <= 1 && class->extra == EXTRA_NONE)
    type.storage = STORED_INLINE;
  if (strchr(class->name, '['))
    type = (DumpType){.heap.form = HEAP_REFERENCE_ARRAY, .class = class, .storage = STORED_ARRAY};
  return type;
}

static DumpType class_type(DumpHeap *heap, DumpClass *class) {
  DumpType type = {.heap.is_class = true, .class = class, .storage = STORED_WORDS};
  class->static_slots = bump_allocate(&heap->memory, class->static_count * sizeof *class->static_slots);
  for (const DumpField *field = class->statics; field < class->statics + class->static_count; field++)
    if (field->type == HPROF_OBJECT)
      class->static_slots[type.heap.reference_count++].field = field;
  return type;
}

// Defines the class, after those of its superclasses that are not yet.
static bool define(DumpHeap *heap, DumpClass *class, uint64_t *slot_count) {
  DumpClass *waiting[DEEPEST_HIERARCHY], *super = class;
  uint32_t count = 0;
  for (; super && !super->type && count < DEEPEST_HIERARCHY; super = table_get(&heap->classes_by_id, super->super_id))
    waiting[count++] = super;
  if (super && super->depth + count >= DEEPEST_HIERARCHY)
    return heap_refuse(heap, "it is damaged: %s has %d superclasses or more, or is its own",
                       text_safe(class->name).chars, DEEPEST_HIERARCHY);
  for (; count > 0; super = class) {
    class = waiting[--count];
    *slot_count += class->field_count + (super ? super->slot_count : 0);
    if (*slot_count > MOST_SLOTS)
      return heap_refuse(heap, "its classes have more than %s fields, which is the limit",
                         text_count(MOST_SLOTS).chars);
    class->super = super;
    class->depth = super ? super->depth + 1 : 0;
    class->object = heap_find(heap, class->id);
    class->type = heap->graph.type_end;
    heap->types[heap->graph.type_end++] = instance_type(heap, class);
    heap->types[heap->graph.type_end++] = class_type(heap, class);
  }
  return true;
}

bool heap_define_types(DumpHeap *heap) {
  uint32_t count = heap->classes.count, most_references = 0;
  heap->types = bump_allocate(&heap->memory, (TYPE_OF_FIRST_CLASS + 2 * (size_t)count) * sizeof *heap->types);
  for (HeapTypeId id = 0; id < TYPE_OF_FIRST_CLASS; id++)
    heap->types[id] = id == HPROF_OBJECT || id == TYPE_OF_CLASS_LIST
                          ? (DumpType){.heap.form = HEAP_REFERENCE_ARRAY, .storage = STORED_ARRAY}
                          : (DumpType){.heap.form = id >= HPROF_BOOLEAN ? HEAP_DATA_ARRAY : HEAP_INSTANCE};
  heap->graph.type_end = TYPE_OF_FIRST_CLASS;
  uint64_t slot_count = 0;
  for (uint32_t i = 0; i < count; i++)
    if (!define(heap, heap->classes.items[i], &slot_count))
      return false;

  for (HeapTypeId id = 0; id < heap->graph.type_end; id++)
    most_references = gc_max(most_references, heap->types[id].heap.reference_count);
  uint32_t *in_order = bump_allocate(&heap->memory, most_references * sizeof *in_order);
  for (uint32_t i = 0; i < most_references; i++)
    in_order[i] = i;
  for (HeapTypeId id = 0; id < heap->graph.type_end; id++)
    heap->types[id].heap.reference_words = in_order;
  return true;
}
