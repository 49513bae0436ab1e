// Makes machine code from a graph, in one walk over the blocks that also allocates the registers.
//
// generate.c does the walk and joins the blocks; registers.c keeps track of where each value is; lives.c tells it how
// long they are needed; sites.c writes the tables. The files of the target write the instructions.
#pragma once

#include "vm/compiler/graph.h"
#include "vm/compiler/machine_code.h"
#include "vm/compiler/x86_64/assembler.h"

// Positions number the nodes in the order of the walk.
typedef struct Use {
  uint32_t position;
  float frequency;
  struct Use *next;
} Use;

// Of a value.
typedef struct Life {
  Node *node;
  uint32_t number;
  uint32_t start, end;    // It is needed at no position outside these.
  uint32_t last_in_block; // The last node of the current block that needs it.
  uint32_t last_passed;   // The latest of its uses that lies behind.
  Use *uses;              // Those ahead, where it is wanted in a register.
  struct Life *phi;       // One that it flows into.
  Place reg, slot;        // Either may be NOWHERE. It is in its slot if it has no register, or that is `stored`.
  Place preferred;
} Life;

typedef struct {
  Life *holders[REGISTER_COUNT];
  uint32_t stored; // A set of registers.
} Registers;

// Of a block.
typedef struct Allocation {
  uint64_t *live_in, *live_out; // Sets of values. A block's own phis are not live into it.
  uint32_t start, end;          // Positions. For the head of a loop, `loop_end` is the last in the loop.
  uint32_t loop_end;
  uint32_t clobbered; // By a loop: the registers that most of its rounds lose to calls.
  bool has_call;      // A loop has one, however rare.
  Registers at_start, at_end;
  const Node *young;   // An object that has met no safepoint since it was made, as far as the walk has come; or NULL.
  Piece *piece, *edge; // Its start, and the moves on its way to a merge.
} Allocation;

typedef struct {
  Site site;
  const Piece *piece;
} PendingSite;

typedef struct {
  Graph *g;
  Assembler assembler;
  Life **lives;
  uint32_t life_count, word_count;

  Block *block;
  uint32_t position;
  uint64_t *live;
  Registers registers;
  uint32_t locked;             // The registers that the current node uses.
  LIST_OF(uint32_t) slot_ends; // The last position at which each slot is taken.

  LIST_OF(PendingSite) sites;
  LIST_OF(uint16_t) tables;
  LIST_OF(int64_t) constants;
  Piece *last_exit;
  LIST_OF(Piece *) epilogues;
  bool calls;
} Generator;

static inline bool is_slot(Place place) { return place >= REGISTER_COUNT; }
static inline bool is_floating(Place place) { return place >= XMM0 && place < REGISTER_COUNT; }
static inline bool has_life(const Node *node) { return node->block != NULL; }

static inline bool values_have(const uint64_t *set, const Life *life) {
  return set[life->number / 64] >> life->number % 64 & 1;
}
static inline void values_add(uint64_t *set, const Life *life) {
  set[life->number / 64] |= (uint64_t)1 << life->number % 64;
}
static inline void values_remove(uint64_t *set, const Life *life) {
  set[life->number / 64] &= ~((uint64_t)1 << life->number % 64);
}

// `break` does not leave this loop. It may remove the value.
#define FOR_VALUES(life, e, set) \
  for (uint32_t word_ = 0; word_ < (e)->word_count; word_++) \
    for (uint64_t bits_ = (set)[word_]; bits_; bits_ &= bits_ - 1) \
      for (Life * (life) = (e)->lives[word_ * 64 + (uint32_t)__builtin_ctzll(bits_)]; (life); (life) = NULL)

#define FOR_REGISTERS(reg, set) \
  for (uint32_t rest_ = (set), (reg); rest_ && ((reg) = (uint32_t)__builtin_ctz(rest_), true); rest_ &= rest_ - 1)

static inline uint32_t vacant_in(const Registers *registers, uint32_t among) {
  FOR_REGISTERS(reg, among) { among &= registers->holders[reg] ? ~(1U << reg) : UINT32_MAX; }
  return among;
}

// ---- generate.c

// Returns the code, for the caller to free, or NULL if there is no room for it.
MachineCode *generate(Graph *g);

// ---- lives.c

void lives_analyze(Generator *e);

// The registers that the node's call does not keep.
uint32_t clobbered_by(const Node *node);

// Forgets the uses that lie behind.
void life_advance(const Generator *e, Life *life);

// ---- registers.c. What these return is the current node's until it ends. They may write moves, so the node calls them
// before it jumps.

static inline uint32_t registers_of_kind(bool floating) { return floating ? FLOATING_REGISTERS : GENERAL_REGISTERS; }

Place use_register(Generator *e, const Node *value, bool floating);

// A register or, if it has none and is not wanted again soon, its slot.
Place use_anywhere(Generator *e, const Node *value, bool floating);

// Where it is now; NOWHERE for a constant.
Place place_of(const Node *value);
Place take_temporary(Generator *e, bool floating);

// The register for the node's result. It may be one of `reusable` whose value is needed no more.
Place define(Generator *e, const Node *node, uint32_t reusable);
void define_in(Generator *e, const Node *node, Place reg);

// Moves what outlasts the node's call out of the registers that it clobbers. Then `forget` marks them as lost.
void save_for_call(Generator *e, const Node *node);
void forget_registers(Generator *e, uint32_t lost);

// Whether the value is needed after the current node.
bool outlives(const Generator *e, const Life *life);
void end_node(Generator *e, const Node *node);

Place slot_of(Generator *e, Life *life);
Place preferred_register(const Life *life);
void set_registers(Generator *e, const Registers *registers);

typedef struct {
  Place to, from;
  const Node *value;
} Move;

// Makes all the moves as if at once. They may change rax only if some go from slot to slot.
void move_all(Generator *e, Move *moves, uint32_t count);

// ---- sites.c

// Makes the current place in the code, or that many bytes on, the return address of a site with the node's state.
void add_site(Generator *e, const Node *node, SiteKind kind, uint32_t ahead_bytes);

// Takes the last site back if the one before it is an exit that does the same.
bool drop_repeated_site(Generator *e);

// ---- The target

void emit_instruction(Generator *e, const Node *node);

// `from` is NOWHERE for a constant.
void emit_move(Generator *e, Place to, Place from, const Node *value);

// Fills the entry and the epilogues, now that the size of the frame is known. Returns its count of slots.
uint32_t emit_frame(Generator *e, Piece *entry, uint32_t slot_count);
