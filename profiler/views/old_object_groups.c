// The events of the last dump are entered in a chain tree, from the root down, and from there on are grouped and
// judged like a live heap's samples. HotSpot tells neither what a sample weighs nor how many bytes had been allocated
// at its birth, so all weigh the same and the clock is the time of day.
#include "profiler/views/old_object_groups.h"

#include "profiler/leaks/piles.h"
#include "profiler/leaks/sampler.h"
#include "profiler/leaks/verdict.h"
#include "profiler/text.h"

#include <string.h>

enum { SCRATCH_BYTES = 256 << 20, MAX_HOPS = 256, MAX_GROUPS = 20 };

static const char HOW_TO_RECORD[] = "Record with -XX:StartFlightRecording:settings=profile,path-to-gc-roots=true.";

typedef struct {
  ChainTree tree;
  JfrTable links; // By address.
} Builder;

static Text type_name(const RecordedOldObject *object) { return text_class(object->type); }

static Shape *step_to(Builder *builder, const Link *from, const RecordedOldObject *object) {
  const RecordedReference *referrer = object->referrer;
  Text type = type_name(object);
  if (referrer->array)
    return chain_tree_step(&builder->tree, from->shape, STEP_ELEMENT, "", type.chars);
  if (!referrer->field || !referrer->field->name)
    return chain_tree_step(&builder->tree, from->shape, STEP_CLASS, "", type.chars);
  static const char prefix[] = "Class Name: ";
  const char *description = referrer->object->description;
  bool is_static = description && strncmp(description, prefix, strlen(prefix)) == 0 && referrer->field->modifiers & 8;
  Text holder = is_static ? text_class_name(description + strlen(prefix)) : type_name(referrer->object);
  Text name = text_format("%s.%s", holder.chars, referrer->field->name);
  return chain_tree_step(&builder->tree, from->shape, is_static ? STEP_STATIC : STEP_FIELD, name.chars, type.chars);
}

static Text root_name(const RecordedOldObjectGcRoot *root) {
  return text_format("%s (%s)", root && root->type ? root->type : "unknown root",
                     root && root->system ? root->system : "unknown");
}

static Link *link_to(Builder *builder, const OldObjectSampleEvent *event) {
  const RecordedOldObject *path[MAX_HOPS];
  size_t length = 0;
  for (const RecordedOldObject *object = event->object; object && length < MAX_HOPS;
       object = object->referrer ? object->referrer->object : NULL)
    path[length++] = object;
  Link *link = NULL;
  while (length-- > 0 && !scratch_is_low(builder->tree.scratch)) {
    const RecordedOldObject *object = path[length];
    Link *known = jfr_table_get(&builder->links, object->address);
    if (!known) {
      Shape *step = link ? step_to(builder, link, object)
                         : chain_tree_step(&builder->tree, NULL, STEP_ROOT, root_name(event->root).chars,
                                           type_name(object).chars);
      known = chain_tree_link(&builder->tree, link, step, object->address);
      jfr_table_put(&builder->links, object->address, known);
    }
    link = known;
  }
  return link;
}

// Fills `samples` and `links` from the events of the last dump. Returns whether any has a chain.
static bool read_samples(const Model *model, Scratch *scratch, Samples *samples, Link **links) {
  size_t count;
  const OldObjectSampleEvent *const *events = MODEL_EVENTS(model, OldObjectSample, &count);
  for (size_t i = 0; i < count; i++)
    samples->end_nanos = events[i]->start_nanos > samples->end_nanos ? events[i]->start_nanos : samples->end_nanos;
  samples->end_at = samples->end_nanos;

  Builder builder = {.tree = {.scratch = scratch}};
  bool has_chains = false;
  for (size_t i = 0; i < count && samples->count < SAMPLER_CAPACITY; i++) {
    const OldObjectSampleEvent *event = events[i];
    if (event->start_nanos != samples->end_nanos)
      continue;
    uint64_t born_at = event->allocation_nanos > 0 ? event->allocation_nanos : 0;
    links[samples->count] = event->root ? link_to(&builder, event) : NULL;
    has_chains |= links[samples->count] != NULL;
    samples->items[samples->count++] = (Sample){.weight_bytes = 1, .born_at = born_at, .stack = event->stack_trace};
  }
  jfr_table_clear(&builder.links);

  // Start-up takes HotSpot long, so the run begins with the first sample from the user's code, if the stacks tell.
  samples->start_at = samples->end_at;
  for (size_t i = 0; i < samples->count; i++) {
    const RecordedStackFrame *frame = text_site_frame(samples->items[i].stack);
    bool in_jdk = frame && frame->method && text_is_library_class(frame->method->type);
    if (!in_jdk && samples->items[i].born_at < samples->start_at)
      samples->start_at = samples->items[i].born_at;
  }
  return has_chains;
}

OldObjectGroups old_object_groups_find(const Model *model) {
  OldObjectGroups groups = {.note = HOW_TO_RECORD};
  Scratch *scratch = &groups.scratch;
  if (!scratch_open(scratch, SCRATCH_BYTES))
    return (OldObjectGroups){.note = "There is not enough memory to group its samples."};
  Samples samples = {.items = SCRATCH_NEW(scratch, Sample, SAMPLER_CAPACITY), .interval_bytes = 1};
  Link **links = SCRATCH_NEW(scratch, Link *, SAMPLER_CAPACITY);
  if (!read_samples(model, scratch, &samples, links))
    return groups;

  Piles piles = piles_find(scratch, &samples, links);
  RecordedHolder *holders = SCRATCH_NEW(scratch, RecordedHolder, MAX_GROUPS);
  bool *chosen = SCRATCH_NEW(scratch, bool, samples.count), has_stacks = false;
  size_t count = 0;
  for (const Pile *pile = piles.heaviest; pile && count < MAX_GROUPS; pile = pile->next) {
    RecordedChain *chain = SCRATCH_NEW(scratch, RecordedChain, 1);
    *chain = piles_chain(scratch, &piles, pile);
    piles_choose(&piles, pile, chosen);
    Evidence evidence = {&samples, chosen};
    holders[count] = (RecordedHolder){.chains = {chain, 1}};
    verdict_describe(scratch, evidence, verdict_reach(evidence), &holders[count]);
    has_stacks |= holders[count++].site != NULL;
  }
  LeakSearchEvent *search = SCRATCH_NEW(scratch, LeakSearchEvent, 1);
  *search = (LeakSearchEvent){.start_nanos = samples.end_nanos, .samples = samples.count, .holders = {holders, count}};
  groups.search = search;
  groups.note = has_stacks
                    ? "HotSpot's recordings tell no sizes and have few samples; `tenure leaks PROGRAM` measures both."
                    : "HotSpot's recordings tell no sizes, and this one has no allocation sites: add settings=profile.";
  return groups;
}

void old_object_groups_free(OldObjectGroups *groups) { scratch_close(&groups->scratch); }
