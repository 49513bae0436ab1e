// The events of the last dump become a small heap of their own, which has only the samples and the objects on their
// chains, and is searched like any other. HotSpot tells neither what a sample weighs nor how many bytes had been
// allocated at its birth, so all weigh the same and the clock is the time of day.
#include "profiler/views/old_object_groups.h"

#include "profiler/leaks/sampler.h"
#include "profiler/leaks/search.h"

#include <string.h>
#include <sys/param.h>

enum { MAX_HOPS = 256, MODIFIER_STATIC = 8 };

static const char NO_CHAIN[] = "no known chain", CLASS_PREFIX[] = "Class Name: ";

// Each object has a type of its own, whose fields are those that some chain goes through.
typedef struct {
  const RecordedOldObject *described;
  const char *root_name; // NULL unless it is a root.
  uint32_t sample;
  HeapRefs children;
} Node;

typedef struct {
  HeapGraph graph;
  LIST_OF(Node) nodes; // By reference.
  Table by_address;
  LIST_OF(uint32_t) counting; // 0, 1, 2...
  JfrPool root_names;
} SampleGraph;

static const Node *node_of(const HeapGraph *graph, HeapRef object) {
  return &((const SampleGraph *)graph)->nodes.items[object];
}

// NULL unless it is a class object.
static const char *class_named_by(const RecordedOldObject *object) {
  bool names_class = object->description && strncmp(object->description, CLASS_PREFIX, strlen(CLASS_PREFIX)) == 0;
  return names_class && java_is_class(text_class(object->type).chars) ? object->description + strlen(CLASS_PREFIX)
                                                                      : NULL;
}

static bool is_array(const Node *node) { return java_is_array(text_class(node->described->type).chars); }

static void read_nodes(const HeapGraph *graph, const HeapRef *objects, uint32_t count, HeapObject *out) {
  for (uint32_t i = 0; i < count; i++) {
    const Node *node = node_of(graph, objects[i]);
    out[i] = (HeapObject){node->children.items, node->children.count, objects[i], .sample = node->sample,
                          .size_bytes = node->sample ? PILES_LEAST_BYTES : 0};
  }
}

static HeapType type_of(const HeapGraph *graph, HeapTypeId type) {
  const Node *node = node_of(graph, type);
  return (HeapType){.form = is_array(node) ? HEAP_REFERENCE_ARRAY : HEAP_INSTANCE,
                    .is_class = class_named_by(node->described),
                    .reference_count = is_array(node) ? 0 : node->children.count,
                    .reference_words = ((const SampleGraph *)graph)->counting.items};
}

static Text type_name(const HeapGraph *graph, HeapTypeId type) {
  const RecordedOldObject *object = node_of(graph, type)->described;
  return class_named_by(object) ? text_class_name(class_named_by(object)) : text_class(object->type);
}

static Text field_name(const HeapGraph *graph, HeapTypeId type, uint32_t index) {
  const Node *node = node_of(graph, type);
  const RecordedOldObjectField *field = node_of(graph, node->children.items[index])->described->referrer->field;
  Text holder =
      field && field->modifiers & MODIFIER_STATIC ? type_name(graph, type) : text_class(node->described->type);
  return text_format("%s.%s", holder.chars, field && field->name ? field->name : "<class>");
}

// Samples that have no root are told apart by their sites.
static Text root_name(const OldObjectSampleEvent *event) {
  const RecordedStackFrame *site = text_site_frame(event->stack_trace);
  if (event->root)
    return text_format("root in %s", event->root->system ? event->root->system : "the VM");
  return text_format("%s to %s%s%s", NO_CHAIN, text_class(event->object->type).chars, site ? " from " : "",
                     site ? text_method(site->method).chars : "");
}

static void visit_roots(const HeapGraph *graph, HeapRootVisitor *visitor) {
  for (HeapRef object = graph->first; object < graph->end; object++) {
    const char *name = node_of(graph, object)->root_name;
    if (name)
      visitor->visit(visitor, object, &(HeapRoot){.kind = HEAP_ROOT_GLOBAL, .name = name});
  }
}

// Adds the sample's object and those above it that are new, and returns its node.
static Node *add_path(SampleGraph *self, const OldObjectSampleEvent *event) {
  const RecordedOldObject *path[MAX_HOPS];
  size_t length = 0;
  for (const RecordedOldObject *object = event->object; object && length < MAX_HOPS;
       object = object->referrer ? object->referrer->object : NULL)
    path[length++] = object;
  HeapRef parent = 0;
  while (length-- > 0) {
    HeapRef object = table_sum(&self->by_address, path[length]->address);
    if (!object) {
      object = table_add(&self->by_address, path[length]->address, self->nodes.count);
      const char *name = parent ? NULL : jfr_pool_keep_string(&self->root_names, root_name(event).chars);
      LIST_ADD(&self->nodes, (Node){path[length], .root_name = name});
      LIST_ADD(&self->counting, self->counting.count);
      if (parent)
        LIST_ADD(&self->nodes.items[parent].children, object);
    }
    parent = object;
  }
  return &self->nodes.items[parent];
}

// Fills the graph and `samples` from the events of the last dump. Returns how many have a root.
static size_t read_samples(const Model *model, SampleGraph *self, Samples *samples) {
  size_t count, rooted = 0;
  const OldObjectSampleEvent *const *events = MODEL_EVENTS(model, OldObjectSample, &count);
  for (size_t i = 0; i < count; i++)
    samples->end.nanos = MAX(samples->end.nanos, events[i]->start_nanos);
  LIST_ADD(&self->nodes, (Node){0});
  for (size_t i = 0; i < count && samples->count < SAMPLER_CAPACITY; i++) {
    const OldObjectSampleEvent *event = events[i];
    if (event->start_nanos != samples->end.nanos || !event->object)
      continue;
    uint64_t born_at = event->allocation_nanos > 0 ? event->allocation_nanos : 0;
    rooted += event->root != NULL;
    samples->items[samples->count++] =
        (Sample){.weight_bytes = PILES_LEAST_BYTES, .born.at = born_at, .stack = event->stack_trace};
    add_path(self, event)->sample = samples->count;
  }
  self->graph = (HeapGraph){.first = 1,
                            .end = self->nodes.count,
                            .type_end = self->nodes.count,
                            .read = read_nodes,
                            .type = type_of,
                            .visit_roots = visit_roots,
                            .type_name = type_name,
                            .field_name = field_name};
  return rooted;
}

// The run begins with the first sample from the user's code, if the stacks tell. It ends with the last sign of
// allocation, which may be well before the dump.
static void find_run(const Model *model, Samples *samples) {
  samples->start.at = UINT64_MAX;
  for (const Sample *sample = samples->items; sample < samples->items + samples->count; sample++) {
    const RecordedStackFrame *frame = text_site_frame(sample->stack);
    bool in_jdk = frame && frame->method && text_is_library_class(frame->method->type);
    if (!in_jdk && sample->born.at < samples->start.at)
      samples->start.at = sample->born.at;
    samples->end.at = MAX(samples->end.at, sample->born.at);
  }
  for (const Collection *each = model->collections; each < model->collections + model->collection_count; each++)
    if (each->kind == COLLECTION_YOUNG && each->start_nanos > (int64_t)samples->end.at &&
        each->start_nanos < samples->end.nanos)
      samples->end.at = each->start_nanos;
  if (samples->start.at > samples->end.at)
    samples->start.at = 0;
}

// The sizes were made up, and samples with no chain may well be dead.
static void keep_what_is_known(Findings *findings) {
  for (Holder *holder = findings->holders; holder < findings->holders + findings->count; holder++) {
    holder->retained_bytes = holder->objects = holder->count = holder->owners = holder->gained_bytes = 0;
    if (holder->chains.count > 0 && strncmp(holder->chains.items->steps.items->name, NO_CHAIN, strlen(NO_CHAIN)) == 0) {
      holder->verdict = VERDICT_UNDECIDED;
      holder->reason = "may be garbage";
    }
  }
}

static const char *shortcoming(const Samples *samples, size_t rooted) {
  if (samples->count == 0)
    return "It has no samples of old objects. Let it run for longer, and record with\n"
           "-XX:StartFlightRecording:settings=profile,path-to-gc-roots=true.";
  if (rooted == 0)
    return "It has no chains: record with -XX:StartFlightRecording:settings=profile,path-to-gc-roots=true.";
  if (!samples->items[samples->count - 1].stack)
    return "HotSpot's recordings tell no sizes, and this one has no allocation sites: add settings=profile.";
  if (rooted < samples->count / 2)
    return "HotSpot found no chain to most samples, as happens when class loaders leak; try `tenure leaks PROGRAM`.";
  return "HotSpot's recordings tell no sizes, and only roughly what grows; `tenure leaks PROGRAM` measures both.";
}

const char *old_object_groups_find(const Model *model, Findings *findings) {
  AUTO_FREE Sample *items = memory_allocate(SAMPLER_CAPACITY, sizeof *items);
  AUTO_FREE const Sample **listed = memory_allocate(SAMPLER_CAPACITY, sizeof *listed);
  Samples samples = {.items = items};
  SampleGraph self = {0};
  size_t rooted = read_samples(model, &self, &samples);
  find_run(model, &samples);
  for (size_t i = 0; i < samples.count; i++)
    listed[i] = &items[i];
  Kinds kinds = {0};
  History history = {0};
  search_run(&(Inquiry){&self.graph, &kinds, &history, BASIS_SAMPLES, samples.start, samples.end, items,
                        .evidence = {listed, samples.count, PILES_LEAST_BYTES}},
             findings);
  keep_what_is_known(findings);
  findings->search = (LeakSearchEvent){
      .start_nanos = samples.end.nanos, .problem = findings->search.problem, .samples = samples.count};
  history_free(&history);
  kinds_free(&kinds);
  for (uint32_t i = 0; i < self.nodes.count; i++)
    free(self.nodes.items[i].children.items);
  free(self.nodes.items);
  free(self.counting.items);
  table_clear(&self.by_address);
  jfr_pool_clear(&self.root_names);
  return shortcoming(&samples, rooted);
}
