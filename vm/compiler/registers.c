// Where each value is, as the walk goes from node to node.
//
// A value stays in its register until it dies or the register is wanted. The one that gives way is the one whose next
// use is farthest. It is stored only then, or at a call, so a path that is seldom taken pays for its own stores.
#include "vm/compiler/generator.h"

enum { FAR = 1 << 24, SOON = 12, MAX_PHI_CHAIN = 4 };

static uint32_t bit(Place reg) { return 1U << reg; }

Place place_of(const Node *value) {
  return !has_life(value) ? NOWHERE : value->life->reg != NOWHERE ? value->life->reg : value->life->slot;
}

bool outlives(const Generator *e, const Life *life) {
  return life->last_in_block > e->position || values_have(e->block->allocation->live_out, life);
}

Place slot_of(Generator *e, Life *life) {
  if (life->slot != NOWHERE)
    return life->slot;
  uint32_t slot = 0;
  while (slot < e->slot_ends.count && e->slot_ends.items[slot] >= e->position)
    slot++;
  if (slot == e->slot_ends.count)
    LIST_ADD(&e->slot_ends, 0);
  e->slot_ends.items[slot] = life->end > e->position ? life->end : e->position;
  return life->slot = REGISTER_COUNT + (Place)slot;
}

static void hold(Generator *e, Life *life, Place reg, bool is_stored) {
  e->registers.holders[reg] = life;
  e->registers.stored = (e->registers.stored & ~bit(reg)) | (uint32_t)is_stored << reg;
  life->reg = reg;
}

void forget_registers(Generator *e, uint32_t lost) {
  FOR_REGISTERS(reg, lost) {
    if (e->registers.holders[reg])
      e->registers.holders[reg]->reg = NOWHERE;
    e->registers.holders[reg] = NULL;
  }
  e->registers.stored &= ~lost;
}

void set_registers(Generator *e, const Registers *registers) {
  forget_registers(e, UINT32_MAX);
  e->registers = *registers;
  for (Place reg = 0; reg < REGISTER_COUNT; reg++)
    if (registers->holders[reg])
      registers->holders[reg]->reg = reg;
}

static void store(Generator *e, Place reg) {
  Life *life = e->registers.holders[reg];
  if (!(e->registers.stored & bit(reg)))
    emit_move(e, slot_of(e, life), reg, life->node);
  e->registers.stored |= bit(reg);
}

// ---- Choosing

// A value from before a loop that the loop has used will be used again in its next round.
static uint32_t distance_to_use(const Generator *e, Life *life) {
  life_advance(e, life);
  uint32_t ahead = life->uses ? life->uses->position - e->position : FAR;
  const Allocation *loop = e->block->loop ? e->block->loop->allocation : NULL;
  if (!loop || e->position + ahead <= loop->loop_end)
    return ahead;
  return life->start < loop->start && life->last_passed > loop->start ? loop->loop_end - e->position + SOON
                                                                      : FAR + ahead;
}

static uint32_t free_registers(const Generator *e, uint32_t among) {
  return vacant_in(&e->registers, among & ~e->locked);
}

static Place take(Generator *e, bool floating, Place preferred) {
  uint32_t among = registers_of_kind(floating) & ~e->locked, vacant = free_registers(e, among);
  Place chosen = NOWHERE;
  if (vacant) {
    chosen = preferred != NOWHERE && vacant & bit(preferred) ? preferred : __builtin_ctz(vacant);
  } else {
    uint32_t farthest = 0;
    FOR_REGISTERS(reg, among) {
      uint32_t distance = (distance_to_use(e, e->registers.holders[reg]) + 1) << (e->registers.stored >> reg & 1);
      chosen = distance > farthest ? (Place)reg : chosen;
      farthest = distance > farthest ? distance : farthest;
    }
    CHECK(chosen != NOWHERE, "a node has taken every register");
    store(e, chosen);
    forget_registers(e, bit(chosen));
  }
  e->locked |= bit(chosen);
  return chosen;
}

Place preferred_register(const Life *life) {
  const Life *each = life;
  for (uint32_t i = 0; i < MAX_PHI_CHAIN && each->preferred == NOWHERE && each->phi; i++)
    each = each->phi;
  return each->preferred != NOWHERE && is_floating(each->preferred) == life->node->floating ? each->preferred : NOWHERE;
}

// ---- For the nodes

Place take_temporary(Generator *e, bool floating) { return take(e, floating, NOWHERE); }

Place use_register(Generator *e, const Node *value, bool floating) {
  Place from = place_of(value);
  if (from != NOWHERE && !is_slot(from)) {
    e->locked |= bit(from);
    if (is_floating(from) == floating)
      return from;
  }
  bool stays = is_slot(from) && value->floating == floating;
  Place reg = take(e, floating, stays ? preferred_register(value->life) : NOWHERE);
  emit_move(e, reg, from, value);
  if (stays)
    hold(e, value->life, reg, true);
  return reg;
}

Place use_anywhere(Generator *e, const Node *value, bool floating) {
  Place place = place_of(value);
  if (!is_slot(place))
    return use_register(e, value, floating);
  const Use *use = value->life->uses;
  while (use && use->position <= e->position)
    use = use->next;
  bool is_wanted = use && use->position - e->position < SOON && free_registers(e, registers_of_kind(floating));
  return is_wanted ? use_register(e, value, floating) : place;
}

void define_in(Generator *e, const Node *node, Place reg) {
  forget_registers(e, bit(reg));
  hold(e, node->life, reg, false);
  values_add(e->live, node->life);
  e->locked |= bit(reg);
  if (node->life->phi && node->life->phi->preferred == NOWHERE && !node->life->phi->phi)
    node->life->phi->preferred = reg;
}

Place define(Generator *e, const Node *node, uint32_t reusable) {
  uint32_t spent = 0;
  FOR_REGISTERS(reg, reusable & e->locked & registers_of_kind(node->floating)) {
    const Life *holder = e->registers.holders[reg];
    spent |= !holder || !outlives(e, holder) ? 1U << reg : 0;
  }
  Place preferred = preferred_register(node->life), reg;
  if (preferred != NOWHERE && (spent | free_registers(e, bit(preferred))) & bit(preferred))
    reg = preferred;
  else
    reg = spent ? __builtin_ctz(spent) : take(e, node->floating, NOWHERE);
  define_in(e, node, reg);
  return reg;
}

static void release(Generator *e, const Node *value) {
  if (!has_life(value) || outlives(e, value->life))
    return;
  values_remove(e->live, value->life);
  if (value->life->reg != NOWHERE)
    forget_registers(e, bit(value->life->reg));
}

void end_node(Generator *e, const Node *node) {
  for (uint32_t i = 0; i < node->count; i++)
    release(e, node->in[i]);
  for (uint32_t i = 0; node->state && i < node->state->count; i++)
    release(e, node->state->bindings[i].value);
  if (node->kind != RESULT_NONE)
    release(e, node);
  e->locked = 0;
}

// ---- Calls

static bool is_in_state(const Node *node, const Life *life) {
  for (uint32_t i = 0; node->state && i < node->state->count; i++)
    if (node->state->bindings[i].value == life->node)
      return true;
  return false;
}

// An argument that nothing else needs is no root during the call, though it keeps its place until it is passed.
void save_for_call(Generator *e, const Node *node) {
  for (uint32_t i = 0; i < node->count; i++)
    if (has_life(node->in[i]) && !outlives(e, node->in[i]->life) && !is_in_state(node, node->in[i]->life))
      values_remove(e->live, node->in[i]->life);
  uint32_t clobbered = clobbered_by(node);
  FOR_REGISTERS(reg, clobbered) {
    Life *life = e->registers.holders[reg];
    if (!life || !values_have(e->live, life))
      continue;
    uint32_t kept = free_registers(e, registers_of_kind(life->node->floating) & ~clobbered);
    if (kept && life->uses) {
      bool is_stored = e->registers.stored >> reg & 1;
      emit_move(e, __builtin_ctz(kept), (Place)reg, life->node);
      forget_registers(e, 1U << reg);
      hold(e, life, __builtin_ctz(kept), is_stored);
    } else {
      store(e, (Place)reg);
    }
  }
}

static bool is_source(const Move *moves, uint32_t count, Place place) {
  for (uint32_t i = 0; i < count; i++)
    if (moves[i].from == place)
      return true;
  return false;
}

// A move is made once nothing else reads its target. When only cycles are left, one is cut.
void move_all(Generator *e, Move *moves, uint32_t count) {
  while (count > 0) {
    uint32_t before = count;
    for (uint32_t i = count; i-- > 0;) {
      Move move = moves[i];
      if (move.to != move.from && is_source(moves, count, move.to))
        continue;
      if (move.to != move.from)
        emit_move(e, move.to, move.from, move.value);
      moves[i] = moves[--count];
    }
    if (count < before)
      continue;
    emit_move(e, SPARE_REGISTER, moves[0].from, moves[0].value);
    moves[0].from = SPARE_REGISTER;
  }
}
