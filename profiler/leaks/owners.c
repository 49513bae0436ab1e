// An object's note is 1 more than the index of the owner that it is under.
#include "profiler/leaks/owners.h"

enum { MOST_OWNERS = 1 << 16, STANDS_OUT = 8 };

void owners_see(Owners *owners, Sighting *it) {
  const Place *place = it->place;
  if (place->pile && place->pile->colour) {
    bool is_wanted =
        !place->is_run && place->folds == 0 && place_owners(place) > 1 && place_owners(place) <= MOST_OWNERS;
    if (is_wanted)
      LIST_ADD(owners, (Owner){place->pile, .object = it->ref});
    it->note = is_wanted ? owners->count : 0;
  }
  if (!it->note)
    return;
  Owner *owner = &owners->items[it->note - 1];
  owner->bytes += it->object->size_bytes + it->native_bytes;
  if (place_collection(place) == owner->pile->place)
    owner->entries += walk_entries_in(it->object, it->kind) / (place->step->field == JAVA_PAIRS ? 2 : 1);
}

static int compare_owners(const void *left, const void *right) {
  const Owner *a = left, *b = right;
  return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

uint64_t owners_list_ordinary(const Owners *owners, const Pile *pile, HeapRefs *ordinary) {
  AUTO_FREE Owner *own = memory_allocate(owners->count + 1, sizeof *own);
  uint64_t count = 0, total_bytes = 0, entries = 0, large = 0;
  for (uint32_t i = 0; i < owners->count; i++)
    if (owners->items[i].pile == pile)
      total_bytes += (own[count++] = owners->items[i]).bytes;
  qsort(own, count, sizeof *own, compare_owners);
  uint64_t large_bytes = 0;
  for (uint64_t i = 0; i + 1 < count && large == 0; i++) {
    large_bytes += own[i].bytes;
    if (own[i].bytes >= STANDS_OUT * own[i + 1].bytes && large_bytes >= total_bytes / 2)
      large = i + 1;
  }
  for (uint64_t i = large; large > 0 && i < count; i++) {
    LIST_ADD(ordinary, own[i].object);
    entries += own[i].entries;
  }
  return entries;
}
