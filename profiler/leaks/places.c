// Places form a trie of steps. Whether a step folds is decided once, when it is first taken, from the names above it.
//
// Some heaps have about as many paths as objects. Past a budget, a field outside the JDK leads to the place that it
// first led to, wherever that is, so that the number of places follows the size of the program and not of its data.
#include "profiler/leaks/places.h"

#include <string.h>

enum {
  TIMES_BEFORE_LOOP = 2, // Nested collections take the same steps a few times without being a loop.
  LEAST_RUN = 4,         // Fewer objects of one type in a row are wrappers rather than a list.
  BUDGET = PLACES_MAX / 4,
  LEAST_BUCKET_BITS = 15,
  OBJECTS_PER_BUCKET = 128,
};

static Place *add_place(Places *places, Place place) {
  Place *added = SCRATCH_NEW(places->scratch, Place, 1);
  *added = place;
  added->number = places->count;
  return places->all[places->count++] = added;
}

void places_start(Places *places, size_t most_objects) {
  places->bucket_bits = LEAST_BUCKET_BITS;
  while (1U << places->bucket_bits < PLACES_MAX && (size_t)OBJECTS_PER_BUCKET << places->bucket_bits < most_objects)
    places->bucket_bits++;
  places->buckets = SCRATCH_NEW(places->scratch, Way *, 1U << places->bucket_bits);
  places->all = memory_resize(NULL, PLACES_MAX, sizeof *places->all); // So large a block comes untouched.
  places->top = add_place(places, (Place){.key = 2, .custody = 3});   // Apart, since one table has both.
}

void places_free(Places *places) {
  free(places->all);
  table_clear(&places->by_custody);
}

static bool is_users_field(const Name *step) { return step->step == STEP_FIELD && !step->library; }

static bool is_same_step(const Place *place, const Name *step, const Kind *kind) {
  return place->step == step && place->kind->name == kind->name;
}

// The next place at or above `from` that was reached by this step. A step of the library's is not looked for beyond one
// of the user's.
static Place *same_step_above(Place *from, const Name *step, const Kind *kind) {
  for (; from->parent && (is_users_field(step) || !is_users_field(from->step)); from = from->parent)
    if (is_same_step(from, step, kind))
      return from;
  return NULL;
}

// An object of its holder's own type is a loop at once, and so is a field that leads to the same field. A longer loop
// shows by taking one step again and again.
static Place *fold_target(Place *from, const Name *step, const Kind *kind) {
  if (!from->parent)
    return NULL;
  bool same_type = kind->name == from->kind->name && kind->is_class == from->kind->is_class;
  bool linked = kind->form == HEAP_INSTANCE && step->step == STEP_FIELD && !kind->is_class &&
                (same_type || (step == from->step && step->field == JAVA_PLAIN_FIELD));
  if (linked || from->depth == PLACES_MAX_DEPTH)
    return from;
  Place *nearest = same_step_above(from, step, kind), *above = nearest;
  for (uint32_t times = 1; above && times < TIMES_BEFORE_LOOP; times++)
    above = same_step_above(above->parent, step, kind);
  return above ? nearest : NULL;
}

static Place *new_place(Places *places, Place *from, const Name *step, const Kind *kind, uint32_t variant) {
  bool new_custody = step->step == STEP_STATIC || is_users_field(step);
  uint64_t own = hash_mix(step->hash, kind->name->hash), custody = hash_mix(new_custody ? 1 : from->custody, own);
  if (step->step == STEP_ROOT) // A variable is the same whether its virtual thread is parked or runs.
    custody = hash_mix(places->top->custody, own);
  Place *alike = is_users_field(step) ? table_get(&places->by_custody, custody) : NULL;
  if (alike && places->count >= BUDGET)
    return alike;
  Place *place = add_place(places, (Place){.parent = from,
                                           .next_sibling = from->first_child,
                                           .step = step,
                                           .kind = kind,
                                           .depth = from->depth + 1,
                                           .key = hash_mix(from->key + variant, own),
                                           .custody = custody});
  if (is_users_field(step) && !alike)
    table_put(&places->by_custody, custody, place);
  return from->first_child = place;
}

Way *places_step(Places *places, uint32_t from_number, const Name *step, const Kind *kind, uint32_t variant) {
  uint64_t key = places_key(from_number, step->number, kind, variant);
  Way *way = places_known_way(places, key), **bucket = places_bucket(places, key);
  if (way || places->count == PLACES_MAX || scratch_is_low(places->scratch))
    return way;
  Place *from = places->all[from_number], *target = fold_target(from, step, kind);
  way = SCRATCH_NEW(places->scratch, Way, 1);
  *way = (Way){key,  *bucket,
               from, target ? target : new_place(places, from, step, kind, variant),
               step, .folds = target != NULL};
  if (target && !target->loop)
    target->loop = way;
  return *bucket = way;
}

// Finding the holders.

bool place_is_threads(const Place *place) {
  return place->is_roots && strcmp(place->step->text, "running thread") == 0;
}

static bool is_part_of_parent(const Place *place) {
  const Place *parent = place->parent;
  const Name *step = place->step;
  if (step->step == STEP_ELEMENT)
    return parent->is_inside && parent->kind->is_node;
  if (step->step != STEP_FIELD || !step->library || parent->kind->is_class || step == parent->kind->referent.name ||
      step->field == JAVA_KEY || step->field == JAVA_VALUE)
    return false;
  return place->kind->form != HEAP_INSTANCE || place->kind->is_node ||
         (step->field == JAVA_WRAPPED && java_is_in_collection(place->kind->name->text));
}

// A loop's first round has places of its own, so its run begins above the place that it folds to.
static Place *head_of_run(Place *target) {
  Place *head = target;
  for (Place *above = target; target->loop->from != target && above;) {
    head = above;
    above = same_step_above(above->parent, target->step, target->kind);
  }
  return head;
}

static bool are_of_one_class(const Name *field, const Name *other) {
  const char *dot = strrchr(field->text, '.');
  return dot && strncmp(field->text, other->text, dot + 1 - field->text) == 0;
}

// All that is on the way round a loop is the inside of one run. So is a loop that only fields of the user's lead to
// from a run, as in a tree with nodes of many types, and a stretch of a list beyond a node of another type.
static void mark_run(Place *target) {
  Place *head = head_of_run(target);
  for (Place *above = head; is_users_field(above->step) && above->parent->parent; above = above->parent)
    if (above->parent->is_run && above->parent->folds > PLACES_FEW_OBJECTS)
      head = above->parent;
  for (Place *above = head; above->step->step == STEP_FIELD && above->parent->parent; above = above->parent)
    if (above->parent->folds > 0 && are_of_one_class(above->parent->loop->step, target->loop->step))
      head = above->parent;
  for (Place *place = target->loop->from; place != head; place = place->parent)
    place->is_inside = true;
  while (head->is_inside)
    head = head->parent;
  head->is_run = true;
  head->run_objects += target->own.held.objects + (target->depth > head->depth ? place_owners(head) : 0);
}

static void add_contents(Contents *sum, const Contents *more) {
  amount_add(&sum->held, more->held);
  amount_add(&sum->soft, more->soft);
  sum->buffer_bytes += more->buffer_bytes;
  sum->leaving_bytes += more->leaving_bytes;
  sum->digest += more->digest;
}

// The entries of a collection go when the references in them are cleared, and its table has only grown to hold them.
static void finish_holder(Place *place) {
  uint64_t arrivals = place->own.held.objects - place->folds;
  place->is_roots =
      place->depth == 1 && arrivals > 1 && arrivals > place->entries && !place->kind->is_class && !place->is_run;
  place->is_holder |=
      place->is_run || place->is_roots || place->kind->form != HEAP_INSTANCE || place->own.buffer_bytes > 0;
  if (place->is_run || place->is_roots)
    place->entries = place->is_run ? place->run_objects : arrivals;
  if (!place->is_holder || place->entries == 0)
    return;
  double share = place->leaving < place->entries ? (double)place->leaving / (double)place->entries : 1;
  uint64_t leaving_bytes = (uint64_t)(share * (double)place->total.held.bytes);
  if (leaving_bytes > place->total.leaving_bytes)
    place->total.leaving_bytes = leaving_bytes;
}

static void add_to_parent(Place *place) {
  Place *parent = place->parent;
  add_contents(&parent->total, &place->total);
  if (place->is_inside) {
    parent->entries += place->step->field == JAVA_PAIRS ? place->entries / 2 : place->entries;
    parent->is_holder |= place->kind->form != HEAP_INSTANCE || place->kind->is_node || place->is_holder;
    place->is_holder = false;
  } else if (place->step->step == STEP_ELEMENT && place->is_run) { // The buckets of a table.
    parent->entries += place->folds;
  }
  if (place->is_inside || place->step->step == STEP_ELEMENT || place->step->field == JAVA_KEY ||
      place->step->field == JAVA_VALUE)
    parent->leaving += place->is_inside || !place->is_holder ? place->leaving : 0;
}

void places_sum(Places *places) {
  for (uint32_t i = 1; i < places->count; i++)
    places->all[i]->is_inside = is_part_of_parent(places->all[i]);
  for (uint32_t i = 1; i < places->count; i++) {
    Place *place = places->all[i];
    if (place->folds >= LEAST_RUN && !(place->is_inside && place->kind->is_node))
      mark_run(place);
  }
  for (uint32_t i = places->count; i-- > 1;) {
    Place *place = places->all[i];
    if (place->own.held.objects > PLACES_FEW_OBJECTS)
      place->own.digest = 0;
    add_contents(&place->total, &place->own);
    if (!place->is_inside)
      finish_holder(place);
    add_to_parent(place);
  }
}
