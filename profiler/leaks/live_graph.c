// References are the collector's own, and an object's words are the object itself. Each of the collector's types is two
// of the graph's: that of its instances, and that of its class object.
#include "profiler/leaks/live_graph.h"

#include "gc/layout.h"
#include "profiler/leaks/sample_marker.h"

#include <string.h>

enum { DIGESTED_ARRAY_BYTES = 256 };

static const LiveHost *host = &(const LiveHost){0};

void live_graph_set_host(const LiveHost *new_host) { host = new_host; }
const LiveHost *live_graph_host(void) { return host; }

static size_t copies_bytes(const HeapGraph *graph) { return (uintptr_t)gc_address(graph->end); }

static void copy_slot(void *copies, const GcRef *slot) { ((GcRef *)copies)[(uintptr_t)slot / sizeof *slot] = *slot; }

// Leaves out immediates, and the data before a tail of references, whose fixed fields then pass for elements.
static void read_copy(LiveGraph *live, GcRef object, HeapObject *out) {
  if (!live->copies)
    live->copies = gc_table_map(copies_bytes(&live->graph));
  const GcRef *referent = gc_visit_fields(object, copy_slot, live->copies);
  if (referent)
    copy_slot(live->copies, referent);
  out->words = live->copies + (uintptr_t)gc_address(object) / sizeof(GcRef);
  if (gc_type(gc_type_id(object))->kind == GC_KIND_REFERENCE_ARRAY)
    out->length += GC_ARRAY_ELEMENTS_OFFSET / sizeof(GcRef);
}

static void read_objects(const HeapGraph *graph, const HeapRef *objects, uint32_t count, HeapObject *out) {
  bool has_immediates = gc_config()->immediates;
  for (uint32_t i = 0; i < count; i++)
    __builtin_prefetch(gc_address(objects[i]));
  for (uint32_t i = 0; i < count; i++) {
    GcRef object = objects[i];
    GcMark mark = gc_mark(object);
    GcTypeId id = gc_mark_type_id(mark);
    const GcType *type = gc_type(id);
    bool is_array = type->kind == GC_KIND_REFERENCE_ARRAY;
    bool may_be_class = (id == host->class_type || gc_type_owner(id) == object) && host->class_of_object;
    GcTypeId class = may_be_class ? host->class_of_object(object) : 0;
    out[i] = (HeapObject){.words = is_array ? gc_array_elements(object) : gc_address(object),
                          .length = is_array ? gc_array_length(object) : 0,
                          .type = class && gc_type_owner(class) == object ? live_graph_class(class)
                                                                          : live_graph_instances(id),
                          .class_object = type->permanent ? GC_NULL : gc_type_owner(id),
                          .sample = sample_marker_is_sample(mark) ? sample_marker_index(mark) + 1 : 0,
                          .size_bytes = gc_layout_size_bytes(gc_layout(mark), object)};
    if (UNLIKELY(has_immediates || (is_array && type->tail_offset)))
      read_copy((LiveGraph *)graph, object, &out[i]);
  }
}

// The collector's type that says where the fields are.
static GcTypeId layout_of(HeapTypeId type) {
  return type % 2 ? gc_type_id(gc_type_owner(live_graph_type_id(type))) : live_graph_type_id(type);
}

static uint32_t offset_of(const GcType *type, uint32_t index) {
  return index < type->reference_count ? type->reference_offsets[index] : type->referent_offset;
}

static HeapType describe_type(const HeapGraph *graph, HeapTypeId id) {
  static const HeapStrength strengths[] = {[GC_KIND_SOFT] = HEAP_SOFT,
                                           [GC_KIND_WEAK] = HEAP_WEAK,
                                           [GC_KIND_FINAL] = HEAP_FINAL,
                                           [GC_KIND_PHANTOM] = HEAP_PHANTOM};
  LiveGraph *live = (LiveGraph *)graph;
  const GcType *type = gc_type(layout_of(id));
  bool lacks_referent = gc_kind_has_referent(type->kind);
  live->words.count = 0;
  for (uint32_t i = 0; type->kind != GC_KIND_REFERENCE_ARRAY && i < type->reference_count + lacks_referent; i++) {
    lacks_referent &= i == type->reference_count || offset_of(type, i) != type->referent_offset;
    LIST_ADD(&live->words, offset_of(type, i) / sizeof(GcRef));
  }
  return (HeapType){.form = type->kind == GC_KIND_DATA_ARRAY && !type->tail_offset ? HEAP_DATA_ARRAY
                            : type->kind == GC_KIND_REFERENCE_ARRAY                ? HEAP_REFERENCE_ARRAY
                                                                                   : HEAP_INSTANCE,
                    .strength = strengths[type->kind],
                    .is_class = id % 2,
                    .reference_count = live->words.count,
                    .reference_words = live->words.items,
                    .referent_word = type->referent_offset / sizeof(GcRef)};
}

static Text type_name(const HeapGraph *, HeapTypeId type) {
  return text_format("%s", gc_type_name(live_graph_type_id(type)).text);
}

static Text field_name(const HeapGraph *, HeapTypeId type, uint32_t index) {
  return text_format("%s", gc_field_name(layout_of(type), offset_of(gc_type(layout_of(type)), index)).text);
}

// References change when a collection moves their objects, so they are taken out of the sum again.
static uint64_t digest(const HeapGraph *, HeapRef object) {
  const GcType *type = gc_type(gc_type_id(object));
  const uint32_t *words = gc_address(object);
  size_t size_bytes = type->tail_offset                  ? type->tail_offset
                      : type->kind == GC_KIND_DATA_ARRAY ? DIGESTED_ARRAY_BYTES
                                                         : type->size_bytes;
  uint64_t sum = 0;
  for (uint32_t i = GC_FIELDS_OFFSET / sizeof *words; i < size_bytes / sizeof *words; i++)
    sum += (uint64_t)words[i] * (2 * i + 1);
  for (uint32_t i = 0; i < type->reference_count; i++)
    sum -= (uint64_t)*gc_field(object, type->reference_offsets[i]) *
           (2 * (type->reference_offsets[i] / sizeof *words) + 1);
  return sum;
}

typedef struct {
  GcRootVisitor visitor;
  LiveGraph *live;
  HeapRootVisitor *target;
} RootRelay;

const char *live_graph_name_root(LiveGraph *live, const GcRoot *root, const void *detail) {
  static const char *const by_kind[] = {
      [GC_ROOT_GLOBAL] = "global variable",    [GC_ROOT_TYPE] = "loaded class",
      [GC_ROOT_HANDLE] = "global handle",      [GC_ROOT_THREAD] = "running thread",
      [GC_ROOT_STACK] = "local variable",      [GC_ROOT_LOCAL] = "local handle",
      [GC_ROOT_MONITOR] = "held lock",         [GC_ROOT_PIN] = "pin",
      [GC_ROOT_PENDING] = "pending reference",
  };
  if (!detail && !root->name)
    return by_kind[root->kind];
  uint64_t key = detail ? (uintptr_t)detail + root->kind : text_hash(1, root->name);
  char *name = table_get(&live->root_names, key);
  if (!name) {
    Text text = detail ? host->name_root(root, detail) : text_format("%s", root->name);
    size_t size_bytes = strlen(text.chars) + 1;
    table_put(&live->root_names, key, name = memcpy(bump_allocate(&live->memory, size_bytes), text.chars, size_bytes));
  }
  return name;
}

static void relay_root(GcRootVisitor *visitor, GcRef *slot, const GcRoot *root) { // NOLINT(*non-const-parameter)
  RootRelay *self = (RootRelay *)visitor;
  bool on_stack = root->kind == GC_ROOT_STACK || root->kind == GC_ROOT_LOCAL || root->kind == GC_ROOT_MONITOR;
  const void *detail = host->root_detail ? host->root_detail(root, slot) : NULL;
  HeapRoot described = {.kind = on_stack                       ? HEAP_ROOT_STACK
                                : root->kind == GC_ROOT_TYPE   ? HEAP_ROOT_CLASS
                                : root->kind == GC_ROOT_THREAD ? HEAP_ROOT_THREAD
                                                               : HEAP_ROOT_GLOBAL,
                        .name = live_graph_name_root(self->live, root, detail),
                        .thread = root->mutator && host->thread_object ? host->thread_object(root->mutator) : GC_NULL};
  self->target->visit(self->target, *slot, &described);
}

static void visit_roots(const HeapGraph *graph, HeapRootVisitor *visitor) {
  gc_visit_roots(&(RootRelay){{.visit = relay_root}, (LiveGraph *)graph, visitor}.visitor);
}

void live_graph_open(LiveGraph *live) {
  *live = (LiveGraph){.graph = host->queries};
  HeapGraph *graph = &live->graph;
  graph->first = gc_heap_range().first;
  graph->end = gc_heap_range().end;
  graph->type_end = 2 * gc_type_id_limit();
  graph->read = read_objects;
  graph->type = describe_type;
  graph->visit_roots = visit_roots;
  graph->type_name = type_name;
  graph->field_name = field_name;
  graph->digest = digest;
}

void live_graph_close(LiveGraph *live) {
  table_clear(&live->root_names);
  bump_free(&live->memory);
  free(live->words.items);
  if (live->copies)
    gc_table_unmap(live->copies, copies_bytes(&live->graph));
}
