// Writes down where the values are at each site, in the form that machine_code.h describes.
#include "vm/compiler/generator.h"

static void put(Generator *e, uint32_t word) { LIST_ADD(&e->tables, (uint16_t)word); }

static uint32_t constant_index(Generator *e, int64_t constant) {
  uint32_t i = 0;
  while (i < e->constants.count && e->constants.items[i] != constant)
    i++;
  if (i == e->constants.count)
    LIST_ADD(&e->constants, constant);
  return i;
}

// The virtual objects of one site.
typedef struct {
  const Node *items[UINT8_MAX];
  uint32_t count;
} Objects;

static uint32_t object_index(Objects *objects, const Node *object) {
  uint32_t i = 0;
  while (i < objects->count && objects->items[i] != object)
    i++;
  objects->items[i] = object;
  objects->count += i == objects->count;
  return i;
}

static void put_roots(Generator *e) {
  FOR_VALUES(life, e, e->live) {
    if (life->node->kind != RESULT_REFERENCE)
      continue;
    if (life->reg != NOWHERE)
      put(e, (uint32_t)life->reg);
    if (life->reg == NOWHERE || e->registers.stored >> life->reg & 1)
      put(e, (uint32_t)life->slot);
  }
}

static void put_binding(Generator *e, const Binding *binding, Objects *objects) {
  const Node *value = binding->value;
  if (binding->object)
    put(e, BINDS_FIELD | object_index(objects, binding->object) << 4 | binding->type);
  put(e, binding->place);
  put(e, value->op == IR_VIRTUAL ? PLACE_VIRTUAL | object_index(objects, value)
         : has_life(value)       ? (uint32_t)place_of(value)
                           : (is_constant(value) ? PLACE_CONSTANT : PLACE_MIRROR) | constant_index(e, value->constant));
}

// Only making its objects can bring a collection upon an exit, and without one it needs no roots.
void add_site(Generator *e, const Node *node, SiteKind kind, uint32_t ahead_bytes) {
  const State *state = node->state;
  Objects objects;
  objects.count = 0;
  for (uint32_t i = 0; i < state->count; i++)
    if (state->bindings[i].value->op == IR_VIRTUAL)
      object_index(&objects, state->bindings[i].value);
  uint32_t table = e->tables.count;
  Site site = {piece_position(&e->assembler) + ahead_bytes, table, (uint16_t)state->index, kind, node->catches};
  LIST_ADD(&e->sites, (PendingSite){site, e->assembler.piece});

  put(e, 0);
  if (objects.count > 0 || (kind != SITE_EXIT && kind != SITE_GUESS))
    put_roots(e);
  e->tables.items[table] = (uint16_t)(e->tables.count - table - 1);
  put(e, objects.count);
  for (uint32_t i = 0; i < objects.count; i++)
    put(e, (uint32_t)objects.items[i]->constant);
  uint32_t count_at = e->tables.count;
  put(e, 0);
  for (const Binding *binding = state->bindings; binding < state->bindings + state->count; binding++)
    if (!is_zero(binding->value)) {
      put_binding(e, binding, &objects);
      e->tables.items[count_at]++;
    }
}

bool drop_repeated_site(Generator *e) {
  if (e->sites.count < 2)
    return false;
  const PendingSite *last = &e->sites.items[e->sites.count - 1], *before = last - 1;
  uint32_t length = e->tables.count - last->site.table;
  if (before->piece != e->last_exit || before->site.index != last->site.index || before->site.kind != last->site.kind ||
      last->site.table - before->site.table != length ||
      memcmp(e->tables.items + before->site.table, e->tables.items + last->site.table, length * sizeof(uint16_t)) != 0)
    return false;
  e->sites.count--;
  e->tables.count -= length;
  return true;
}
