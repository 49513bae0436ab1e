// Each place of the class is one chain. Many differ only inside a collection, and so read alike and are added up.
#include "profiler/leaks/instances.h"

#include "profiler/leaks/chains.h"

#include <string.h>

enum { MAX_PLACES = 256 };

static bool is_separator(char character) { return character == '.' || character == '$' || character == '/'; }

// Whether `wanted` is the whole name, or its last parts.
static bool is_named(const char *name, const char *wanted) {
  size_t length = strlen(name), wanted_length = strlen(wanted);
  if (wanted_length > length || (wanted_length < length && !is_separator(name[length - wanted_length - 1])))
    return false;
  for (name += length - wanted_length; *name; name++, wanted++)
    if (*name != *wanted && !(is_separator(*name) && is_separator(*wanted)))
      return false;
  return true;
}

static uint64_t objects_in(const Place *place) { return place->own.held.objects + place->own.soft.objects; }

static int compare_places(const void *left, const void *right) {
  const Place *a = *(const Place *const *)left, *b = *(const Place *const *)right;
  return objects_in(a) != objects_in(b) ? (objects_in(a) > objects_in(b) ? -1 : 1) : a->number < b->number ? -1 : 1;
}

static int compare_chains(const void *left, const void *right) {
  const Chain *a = left, *b = right;
  return (a->samples < b->samples) - (a->samples > b->samples);
}

void instances_explain(Search *search, const char *class_name) {
  const Places *places = &search->walk.places;
  const Place **found = SCRATCH_NEW(&search->walk.scratch, const Place *, places->count);
  Holder holder = {.kind = HOLDER_INSTANCES,
                   .verdict = VERDICT_STEADY,
                   .reason = scratch_copy(&search->findings->scratch, text_format("%s", class_name).chars)};
  size_t count = 0;
  for (uint32_t i = 1; i < places->count; i++) {
    const Place *place = places->all[i];
    if (objects_in(place) > 0 && is_named(kind_type(place->kind), class_name)) {
      found[count++] = place;
      holder.count += objects_in(place);
      holder.retained_bytes += place->own.held.bytes + place->own.soft.bytes;
    }
  }
  qsort(found, count, sizeof *found, compare_places);
  for (size_t i = 0; i < count && i < MAX_PLACES; i++) {
    Chain chain = chains_to(search, found[i], NULL);
    chain.samples = objects_in(found[i]);
    chains_add(search, &holder, chain);
  }
  if (holder.chains.count > 1)
    qsort((Chain *)holder.chains.items, holder.chains.count, sizeof(Chain), compare_chains);
  search_add(search, &holder);
}
