// The events of the last dump are entered in a chain tree, from the root down, and from there on are grouped and
// judged like a live heap's samples. HotSpot tells neither what a sample weighs nor how many bytes had been allocated
// at its birth, so all weigh the same and the clock is the time of day.
#include "profiler/views/old_object_groups.h"

#include "profiler/leaks/pile_chain.h"
#include "profiler/leaks/sampler.h"
#include "profiler/leaks/verdict.h"
#include "profiler/text.h"

#include <string.h>

enum { SCRATCH_BYTES = 256 << 20, MAX_HOPS = 256 };

static const char NO_CHAIN[] = "no known chain";

typedef struct {
  ChainTree tree;
  Table links; // By address.
} Builder;

static Text type_name(const RecordedOldObject *object) { return chain_name_of(text_class(object->type).chars); }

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

// Samples that have no root are told apart by their sites.
static Text root_name(const OldObjectSampleEvent *event) {
  const RecordedStackFrame *site = text_site_frame(event->stack_trace);
  if (event->root)
    return text_format("root in %s", event->root->system ? event->root->system : "the VM");
  return text_format("%s to %s%s%s", NO_CHAIN, text_class(event->object ? event->object->type : NULL).chars,
                     site ? " from " : "", site ? text_method(site->method).chars : "");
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
    Link *known = table_get(&builder->links, object->address);
    if (!known) {
      Shape *step =
          link ? step_to(builder, link, object)
               : chain_tree_step(&builder->tree, NULL, STEP_ROOT, root_name(event).chars, type_name(object).chars);
      known = chain_tree_link(&builder->tree, link, step, object->address);
      table_put(&builder->links, object->address, known);
    }
    link = known;
  }
  return link;
}

// Fills `samples` and `links` from the events of the last dump. Returns how many have a root.
static size_t read_samples(const Model *model, Scratch *scratch, Samples *samples, Link **links) {
  size_t count, rooted = 0;
  const OldObjectSampleEvent *const *events = MODEL_EVENTS(model, OldObjectSample, &count);
  for (size_t i = 0; i < count; i++)
    samples->end.nanos = events[i]->start_nanos > samples->end.nanos ? events[i]->start_nanos : samples->end.nanos;
  Builder builder = {.tree = {.scratch = scratch}};
  for (size_t i = 0; i < count && samples->count < SAMPLER_CAPACITY; i++) {
    const OldObjectSampleEvent *event = events[i];
    if (event->start_nanos != samples->end.nanos)
      continue;
    uint64_t born_at = event->allocation_nanos > 0 ? event->allocation_nanos : 0;
    rooted += event->root != NULL;
    links[samples->count] = link_to(&builder, event);
    samples->items[samples->count++] = (Sample){.weight_bytes = 1, .born.at = born_at, .stack = event->stack_trace};
  }
  table_clear(&builder.links);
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
    if (sample->born.at > samples->end.at)
      samples->end.at = sample->born.at;
  }
  for (const Collection *each = model->collections; each < model->collections + model->collection_count; each++)
    if (!each->old && each->start_nanos > (int64_t)samples->end.at && each->start_nanos < samples->end.nanos)
      samples->end.at = each->start_nanos;
  if (samples->start.at > samples->end.at)
    samples->start.at = 0;
}

static Holder describe(Scratch *scratch, const Piles *piles, const Pile *pile) {
  Chain *chain = SCRATCH_NEW(scratch, Chain, 1);
  *chain = pile_chain(scratch, piles, pile);
  bool *chosen = SCRATCH_NEW(scratch, bool, piles->samples->count);
  piles_choose(piles, pile, chosen);
  Evidence evidence = {piles->samples, chosen};
  bool unexplained = strncmp(chain->steps.items->name, NO_CHAIN, strlen(NO_CHAIN)) == 0;
  Verdict verdict = unexplained ? (Verdict){VERDICT_UNDECIDED, "may be garbage"} : verdict_reach(evidence);
  Holder holder = {.chains = {chain, 1}};
  verdict_describe(scratch, evidence, verdict, &holder);
  return holder;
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
  Scratch *scratch = &findings->scratch;
  if (!scratch_open(scratch, SCRATCH_BYTES))
    return "There is not enough memory to group its samples.";
  Samples samples = {.items = SCRATCH_NEW(scratch, Sample, SAMPLER_CAPACITY), .interval_bytes = 1};
  Link **links = SCRATCH_NEW(scratch, Link *, SAMPLER_CAPACITY);
  size_t rooted = read_samples(model, scratch, &samples, links);
  find_run(model, &samples);
  Piles piles = piles_find(scratch, &samples, links);
  for (const Pile *pile = piles.heaviest; pile && findings->count < FINDINGS_MAX_HOLDERS; pile = pile->next)
    findings->holders[findings->count++] = describe(scratch, &piles, pile);
  findings->search = (LeakSearchEvent){.start_nanos = samples.end.nanos, .samples = samples.count};
  return shortcoming(&samples, rooted);
}
