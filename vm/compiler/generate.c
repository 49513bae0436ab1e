// The walk over the blocks, and what happens between them.
//
// A block with one predecessor starts as that one ended. A merge starts as its commonest predecessor ended, and the
// others get moves. The head of a loop chooses afresh: its registers go to the values that the loop uses most.
#include "vm/compiler/generator.h"

enum {
  LOOP_SPARE_REGISTERS = 3, // Of each kind, for the values that a round makes.
  FEW_VALUES = 6,           // A loop with no more is unlikely to run out of registers.
  RARE_FRACTION = 4,
};

static Place find_in(const Registers *registers, const Life *life) {
  for (Place reg = 0; reg < REGISTER_COUNT; reg++)
    if (registers->holders[reg] == life)
      return reg;
  return NOWHERE;
}

// ---- The start of a merge

static uint32_t commonest_way(const Block *block) {
  uint32_t best = UINT32_MAX;
  for (uint32_t i = 0; i < block->predecessor_count; i++) {
    const Block *from = block->predecessors[i];
    if (from->index < block->index && (best == UINT32_MAX || from->frequency > block->predecessors[best]->frequency))
      best = i;
  }
  return best;
}

// A value counts as stored only if no common way in would have to store it for that.
static void keep_live_values(const Block *block, const Block *model, Registers *start) {
  *start = model->allocation->at_end;
  for (Place reg = 0; reg < REGISTER_COUNT; reg++) {
    const Life *life = start->holders[reg];
    if (life && !values_have(block->allocation->live_in, life))
      life = start->holders[reg] = NULL;
    bool is_stored = life && start->stored >> reg & 1;
    for (uint32_t i = 0; is_stored && i < block->predecessor_count; i++) {
      const Block *from = block->predecessors[i];
      if (from == model || from->index >= block->index || from->frequency * RARE_FRACTION < model->frequency)
        continue;
      Place there = find_in(&from->allocation->at_end, life);
      is_stored = there == NOWHERE || from->allocation->at_end.stored >> there & 1;
    }
    start->stored &= ~((uint32_t)!is_stored << reg);
  }
}

// Gives the value its wish if that is vacant, or if it insists any register that is.
static void place_value(Registers *start, Life *life, uint32_t among, Place wish, bool insists) {
  uint32_t vacant = vacant_in(start, among & registers_of_kind(life->node->floating));
  Place preferred = preferred_register(life);
  Place reg = wish != NOWHERE && vacant >> wish & 1             ? wish
              : !insists || !vacant                             ? NOWHERE
              : preferred != NOWHERE && vacant >> preferred & 1 ? preferred
                                                                : __builtin_ctz(vacant);
  if (reg != NOWHERE)
    start->holders[reg] = life;
}

static Place register_of_input(const Block *block, uint32_t way, const Life *life) {
  const Node *value = life->node->block == block ? life->node->in[way] : life->node;
  return has_life(value) ? find_in(&block->predecessors[way]->allocation->at_end, value->life) : NOWHERE;
}

static void start_merge(const Block *block, Registers *start) {
  uint32_t way = commonest_way(block);
  keep_live_values(block, block->predecessors[way], start);
  for (uint32_t insists = 0; insists < 2; insists++)
    FOR_PHIS(phi, block) {
      if (find_in(start, phi->life) == NOWHERE)
        place_value(start, phi->life, UINT32_MAX, register_of_input(block, way, phi->life), insists);
    }
}

// ---- The start of a loop

typedef struct {
  Life *life;
  float weight;
} Bid;

static int compare_bids(const void *first, const void *second) {
  const Bid *a = first, *b = second;
  return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                : (int)a->life->number - (int)b->life->number;
}

static Bid bid_for(const Generator *e, const Block *head, Life *life) {
  Bid bid = {life, 0};
  life_advance(e, life);
  for (const Use *use = life->uses; use && use->position <= head->allocation->loop_end; use = use->next)
    bid.weight += life->node->block == head ? 2 * use->frequency : use->frequency; // A phi would be stored as well.
  return bid;
}

static void start_loop(Generator *e, const Block *head, Registers *start) {
  const Allocation *loop = head->allocation;
  uint32_t way = commonest_way(head), count = 0, kept = 0;
  AUTO_FREE Bid *bids = memory_resize(NULL, e->life_count + 1, sizeof *bids);
  FOR_PHIS(phi, head) { bids[count++] = bid_for(e, head, phi->life); }
  FOR_VALUES(life, e, loop->live_in) { bids[count++] = bid_for(e, head, life); }
  qsort(bids, count, sizeof *bids, compare_bids);

  int32_t room[] = {__builtin_popcount(GENERAL_REGISTERS) - LOOP_SPARE_REGISTERS,
                    __builtin_popcount(FLOATING_REGISTERS) - LOOP_SPARE_REGISTERS};
  bool is_crowded = loop->has_call || count > FEW_VALUES;
  for (uint32_t i = 0; i < count; i++) {
    const Node *node = bids[i].life->node;
    bool is_phi = node->block == head;
    bool is_worth = bids[i].weight > 0 ? is_phi || registers_of_kind(node->floating) & ~loop->clobbered
                    : is_phi           ? !loop->clobbered
                                       : !is_crowded && register_of_input(head, way, bids[i].life) != NOWHERE;
    if (is_worth && room[node->floating]-- > 0)
      bids[kept++] = bids[i];
  }
  for (uint32_t insists = 0; insists < 2; insists++)
    for (uint32_t i = 0; i < kept; i++) {
      Life *life = bids[i].life;
      uint32_t among = registers_of_kind(life->node->floating) & ~loop->clobbered;
      if (life->node->block == head && !vacant_in(start, among))
        among = UINT32_MAX;
      if (find_in(start, life) == NOWHERE)
        place_value(start, life, among, register_of_input(head, way, life), insists);
    }
  for (Place reg = 0; reg < REGISTER_COUNT; reg++)
    if (start->holders[reg] && start->holders[reg]->node->block != head && is_crowded)
      start->stored |= 1U << reg;
}

// ---- Edges

static void add_moves(Generator *e, const Block *to, Life *life, const Node *value, Move **moves) {
  const Registers *start = &to->allocation->at_start;
  Place reg = find_in(start, life), from = place_of(value);
  if (reg != NOWHERE)
    *(*moves)++ = (Move){reg, from, value};
  if (reg != NOWHERE && !(start->stored >> reg & 1))
    return;
  bool is_stored = value == life->node && (is_slot(from) || e->registers.stored >> from & 1);
  if (!is_stored)
    *(*moves)++ = (Move){life->slot, from, value};
}

static void join(Generator *e, const Block *from, const Block *to) {
  set_registers(e, &from->allocation->at_end);
  AUTO_FREE Move *moves = memory_resize(NULL, e->life_count + REGISTER_COUNT, sizeof *moves);
  Move *end = moves;
  uint32_t way = block_predecessor_index(to, from);
  FOR_PHIS(phi, to) { add_moves(e, to, phi->life, phi->in[way], &end); }
  FOR_VALUES(life, e, to->allocation->live_in) { add_moves(e, to, life, life->node, &end); }
  piece_begin(&e->assembler, from->allocation->edge);
  move_all(e, moves, (uint32_t)(end - moves));
  piece_end(&e->assembler, to->allocation->piece);
}

static void settle(Generator *e, const Registers *start, Life *life) {
  Place reg = find_in(start, life);
  if (reg == NOWHERE || start->stored >> reg & 1)
    slot_of(e, life);
}

static void start_block(Generator *e, Block *block) {
  Allocation *allocation = block->allocation;
  Registers *start = &allocation->at_start;
  e->block = block;
  e->position = allocation->start;
  memcpy(e->live, allocation->live_in, e->word_count * sizeof *e->live);
  if (block->predecessor_count == 1 && block->first->op != IR_PHI && block->predecessors[0]->last->op != IR_JUMP) {
    keep_live_values(block, block->predecessors[0], start);
    allocation->young = block->predecessors[0]->allocation->young;
  } else if (block->predecessor_count > 0) {
    if (block->loop == block)
      start_loop(e, block, start);
    else
      start_merge(block, start);
    FOR_VALUES(life, e, allocation->live_in) { settle(e, start, life); }
    FOR_PHIS(phi, block) {
      settle(e, start, phi->life);
      values_add(e->live, phi->life);
      if (block->is_revisited)
        phi->life->preferred = find_in(start, phi->life);
    }
    for (uint32_t i = 0; i < block->predecessor_count; i++)
      if (block->predecessors[i]->index < block->index)
        join(e, block->predecessors[i], block);
  }
  set_registers(e, start);
}

// ---- The walk

static void note_last_use(const Node *value, uint32_t position) {
  if (has_life(value))
    value->life->last_in_block = position;
}

// frames.c sees to that for those that the runtime allocates.
static bool is_always_young(const Node *node) {
  return node->op == IR_NEW ||
         (node->op == IR_NEW_ARRAY && is_constant(node->in[0]) && node->in[0]->constant <= SHORT_ARRAY_LENGTH);
}

static void generate_block(Generator *e, Block *block) {
  Allocation *allocation = block->allocation;
  start_block(e, block);
  uint32_t position = e->position;
  FOR_NODES(node, block) {
    position += node->op != IR_PHI;
    for (uint32_t i = 0; node->op != IR_PHI && i < node->count; i++)
      note_last_use(node->in[i], position);
    for (uint32_t i = 0; node->state && i < node->state->count; i++)
      note_last_use(node->state->bindings[i].value, position);
  }
  piece_begin(&e->assembler, allocation->piece);
  FOR_NODES(node, block) {
    if (node->op == IR_PHI)
      continue;
    e->position++;
    if (node->op == IR_JUMP)
      piece_end(&e->assembler, allocation->edge = piece_new(&e->assembler, block->is_cold));
    else
      emit_instruction(e, node);
    end_node(e, node);
    if (node->state && node->op != IR_GUARD)
      allocation->young = is_always_young(node) ? node : NULL;
  }
  allocation->at_end = e->registers;
  if (block->last->op == IR_JUMP && block->successors[0]->index <= block->index)
    join(e, block, block->successors[0]);
}

static int compare_sites(const void *first, const void *second) {
  return (int)((const Site *)first)->offset - (int)((const Site *)second)->offset;
}

static MachineCode *collect_tables(const Generator *e) {
  size_t constants = sizeof(MachineCode), sites = constants + e->constants.count * sizeof(int64_t);
  size_t tables = sites + e->sites.count * sizeof(Site), size_bytes = tables + e->tables.count * sizeof(uint16_t);
  uint8_t *memory = memory_allocate(1, size_bytes);
  MachineCode *machine = (MachineCode *)memory;
  Site *site = (Site *)(memory + sites);
  *machine = (MachineCode){.code = e->g->code,
                           .constants = (int64_t *)(memory + constants),
                           .sites = site,
                           .tables = (uint16_t *)(memory + tables),
                           .table_bytes = (uint32_t)size_bytes,
                           .site_count = e->sites.count};
  if (e->constants.count)
    memcpy(memory + constants, e->constants.items, sites - constants);
  if (e->tables.count)
    memcpy(memory + tables, e->tables.items, size_bytes - tables);
  for (uint32_t i = 0; i < e->sites.count; i++) {
    site[i] = e->sites.items[i].site;
    site[i].offset += e->sites.items[i].piece->offset;
  }
  qsort(site, e->sites.count, sizeof *site, compare_sites);
  return machine;
}

static MachineCode *finish(Generator *e) {
  // The stack's limit guards the registers of the frames too, if no frame is smaller than its registers would be.
  uint32_t slot_count =
      e->calls && e->g->callee_offset > e->slot_ends.count + 2 ? e->g->callee_offset - 2 : e->slot_ends.count;
  Piece *entry = piece_new(&e->assembler, false);
  slot_count = emit_frame(e, entry, slot_count);
  uint32_t size_bytes = assembler_lay_out(&e->assembler, entry);
  if (slot_count > MAX_SLOTS || e->constants.count > PLACE_INDEX_MASK)
    return NULL;
  MachineCode *machine = collect_tables(e);
  machine->slot_count = slot_count;
  machine->size_bytes = size_bytes;
  if (!(machine->start = code_space_take(machine))) {
    free(machine);
    return NULL;
  }
  uint8_t *bytes = GRAPH_NEW(e->g, uint8_t, size_bytes);
  assembler_write(&e->assembler, bytes, machine->start);
  if (code_space_write(machine, bytes))
    return machine;
  code_space_free(machine);
  free(machine);
  return NULL;
}

MachineCode *generate(Graph *g) {
  Generator e = {.g = g, .assembler.memory = &g->memory};
  lives_analyze(&e);
  e.live = GRAPH_NEW(g, uint64_t, e.word_count);
  FOR_BLOCKS(block, g) {
    block->allocation->piece = piece_new(&e.assembler, block->is_cold);
    block->allocation->piece->starts_loop = block->loop == block && !block->allocation->clobbered;
  }
  FOR_BLOCKS(block, g) { generate_block(&e, block); }
  MachineCode *machine = finish(&e);
  assembler_free(&e.assembler);
  free(e.slot_ends.items);
  free(e.sites.items);
  free(e.tables.items);
  free(e.constants.items);
  free(e.epilogues.items);
  return machine;
}
