// A register holds a reference at an instruction if, on every path to it, the last write was of a reference. That is a
// forward data-flow problem on the finished register code, so it is right whatever the optimiser did. Most code is
// never on the stack during a collection, and so the map is made only on demand.
//
// The map keeps a set of registers for each *leader*: a branch target, or one of every so many other instructions.
// The set at any other instruction is found by stepping forward from its leader.
//
// A stack that is put away also needs the map of all written registers, which counts every value as a reference.
#include "vm/runtime/threads/reference_map.h"

#include "gc/base/memory.h"
#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/class.h"

enum { WORD_BITS = 64, MAX_WORDS = MAX_REGISTERS / WORD_BITS + 1, LEADER_SPACING = 16 };

typedef struct ReferenceMap {
  uint32_t word_count; // In each set.
  bool counts_primitives;
  uint64_t *sets;
  uint32_t set_of[]; // By instruction: 1 + the number of its set, or 0 if it is no leader.
} ReferenceMap;

typedef struct {
  const Code *code;
  ReferenceMap *map;
  enum { UNREACHED, CHANGED, SETTLED } * states; // By set.
  bool again;                                    // A leader that this sweep has passed has changed.
} Analysis;

static uint64_t *set_at(const ReferenceMap *map, uint32_t leader) {
  return map->sets + (size_t)(map->set_of[leader] - 1) * map->word_count;
}

static uint64_t bit_of(uint32_t reg) { return (uint64_t)1 << reg % WORD_BITS; }

static void remove_from(uint64_t *set, uint32_t word_count, uint32_t first) {
  for (uint32_t word = first / WORD_BITS; word < word_count; word++)
    set[word] &= word == first / WORD_BITS ? bit_of(first) - 1 : 0;
}

// The effect that an instruction has even if it throws.
static void begin_instruction(const ReferenceMap *map, const Instruction *ip, uint64_t *set) {
  if (operation_is(ip->operation, NEW_FRAME))
    remove_from(set, map->word_count, ip->a);
}

static void end_instruction(const Code *code, const ReferenceMap *map, const Instruction *ip, uint64_t *set) {
  if (ip->result == RESULT_REFERENCE || (map->counts_primitives && ip->result != RESULT_NONE))
    set[ip->d / WORD_BITS] |= bit_of(ip->d);
  else if (ip->result != RESULT_NONE)
    set[ip->d / WORD_BITS] &= ~bit_of(ip->d);
  remove_from(set, map->word_count, code_position(code, ip).top);
}

static void flow(Analysis *analysis, uint32_t from, uint32_t leader, const uint64_t *set) {
  uint64_t *known = set_at(analysis->map, leader);
  uint32_t number = analysis->map->set_of[leader] - 1;
  bool first = analysis->states[number] == UNREACHED, changed = first;
  for (uint32_t word = 0; word < analysis->map->word_count; word++) {
    changed |= (known[word] & ~set[word]) != 0;
    known[word] = first ? set[word] : known[word] & set[word];
  }
  if (changed) {
    analysis->states[number] = CHANGED;
    analysis->again |= leader <= from;
  }
}

static void flow_from_leader(Analysis *analysis, uint32_t leader, uint64_t *set) {
  const Code *code = analysis->code;
  const ReferenceMap *map = analysis->map;
  memcpy(set, set_at(map, leader), map->word_count * sizeof *set);
  for (uint32_t i = leader;; i++) {
    const Instruction *ip = &code->instructions[i];
    begin_instruction(map, ip, set);
    for (uint32_t c = code->positions[i].first_catch; c != NO_CATCH; c = code->catches[c].next)
      flow(analysis, i, code->catches[c].target, set);
    end_instruction(code, map, ip, set);
    if (operation_is(ip->operation, BRANCHES))
      flow(analysis, i, (uint32_t)(instruction_target(ip) - code->instructions), set);
    if (operation_is(ip->operation, ENDS))
      return;
    if (map->set_of[i + 1]) {
      flow(analysis, i, i + 1, set);
      return;
    }
  }
}

// Marks the leaders, numbers their sets and returns how many there are.
static uint32_t find_leaders(const Code *code, uint32_t spacing, uint32_t *set_of) {
  for (uint32_t i = 0; i < code->instruction_count; i++) {
    const Instruction *ip = &code->instructions[i];
    if (i % spacing == 0 || ip->operation == DO_CATCH)
      set_of[i] = 1;
    if (operation_is(ip->operation, BRANCHES))
      set_of[instruction_target(ip) - code->instructions] = 1;
  }
  uint32_t count = 0;
  for (uint32_t i = 0; i < code->instruction_count; i++)
    if (set_of[i])
      set_of[i] = ++count;
  return count;
}

static void add_arguments(const Method *method, bool counts_primitives, uint64_t *set) {
  uint32_t reg = 0;
  if (!(method->flags & ACC_STATIC))
    set[0] |= bit_of(reg++);
  for (ParameterWalker p = parameter_walker_start(method_descriptor(method)); parameter_walker_next(&p);) {
    if (p.type == TYPE_REFERENCE || counts_primitives)
      set[reg / WORD_BITS] |= bit_of(reg);
    reg += type_slot_count(p.type);
  }
}

static ReferenceMap *analyze(const Code *code, bool counts_primitives) {
  uint32_t word_count = code->register_count / WORD_BITS + 1;
  size_t index_bytes = gc_align(sizeof(ReferenceMap) + code->instruction_count * sizeof(uint32_t));
  ReferenceMap *map = memory_allocate(1, index_bytes);
  uint32_t set_count = find_leaders(code, LEADER_SPACING * word_count, map->set_of);
  size_t sets_bytes = (size_t)set_count * word_count * sizeof(uint64_t);
  map = memory_resize(map, 1, index_bytes + sets_bytes);
  map->word_count = word_count;
  map->counts_primitives = counts_primitives;
  map->sets = memset((uint8_t *)map + index_bytes, 0, sets_bytes);

  Analysis analysis = {code, map, memory_allocate(set_count, sizeof *analysis.states), false};
  AUTO_FREE uint64_t *set = memory_allocate(word_count, sizeof *set);
  add_arguments(code->method, counts_primitives, set);
  for (flow(&analysis, 0, 0, set); analysis.again;) {
    analysis.again = false;
    for (uint32_t i = 0; i < code->instruction_count; i++)
      if (map->set_of[i] && analysis.states[map->set_of[i] - 1] == CHANGED) {
        analysis.states[map->set_of[i] - 1] = SETTLED;
        flow_from_leader(&analysis, i, set);
      }
  }
  free(analysis.states);
  return map;
}

static const ReferenceMap *map_of(const Code *code, bool counts_primitives) {
  ReferenceMap **place = counts_primitives ? &((Code *)code)->written_map : &((Code *)code)->reference_map;
  ReferenceMap *map = __atomic_load_n(place, __ATOMIC_ACQUIRE);
  if (map)
    return map;
  ReferenceMap *made = analyze(code, counts_primitives);
  if (__atomic_compare_exchange_n(place, &map, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return made;
  free(made);
  return map;
}

// Fills `set` and returns its length in words.
static uint32_t registers_at(const Frame *frame, const ReferenceMap *map, uint64_t set[MAX_WORDS]) {
  const Code *code = frame->code;
  uint32_t leader = (uint32_t)(frame->ip - code->instructions);
  while (!map->set_of[leader])
    leader--;
  memcpy(set, set_at(map, leader), map->word_count * sizeof *set);
  for (const Instruction *ip = &code->instructions[leader]; ip < frame->ip; ip++) {
    begin_instruction(map, ip, set);
    end_instruction(code, map, ip, set);
  }
  return map->word_count;
}

static uint32_t references_at(const Frame *frame, uint64_t set[MAX_WORDS]) {
  return registers_at(frame, map_of(frame->code, false), set);
}

void reference_map_classify(const Frame *frame, uint32_t count, RegisterContent *contents) {
  uint64_t references[MAX_WORDS], written[MAX_WORDS];
  uint32_t word_count = references_at(frame, references);
  registers_at(frame, map_of(frame->code, true), written);
  for (uint32_t reg = 0; reg < count; reg++) {
    uint32_t word = reg / WORD_BITS;
    bool is_written = word < word_count && written[word] & bit_of(reg);
    contents[reg] = !is_written ? HOLDS_NOTHING : references[word] & bit_of(reg) ? HOLDS_REFERENCE : HOLDS_PRIMITIVE;
  }
}

void reference_map_visit(const Frame *frame, size_t limit, StackRootVisitor *visitor) {
  uint64_t set[MAX_WORDS];
  uint32_t word_count = references_at(frame, set);
  remove_from(set, word_count, (uint32_t)limit);
  for (uint32_t word = 0; word < word_count; word++)
    for (uint64_t bits = set[word]; bits; bits &= bits - 1) {
      GcRef *slot = &frame->registers[word * WORD_BITS + (uint32_t)__builtin_ctzll(bits)].ref;
      if (*slot != GC_NULL)
        visitor->visit(visitor, slot, frame->code->method);
    }
}

bool reference_map_has(const Frame *frame, uint32_t reg) {
  uint64_t set[MAX_WORDS];
  return reg / WORD_BITS < references_at(frame, set) && set[reg / WORD_BITS] & bit_of(reg);
}

void reference_map_reconcile(const Frame *from, const Frame *to) {
  uint64_t kept[MAX_WORDS], claimed[MAX_WORDS];
  uint32_t kept_words = references_at(from, kept), claimed_words = references_at(to, claimed);
  for (uint32_t word = 0; word < claimed_words; word++)
    for (uint64_t bits = claimed[word] & ~(word < kept_words ? kept[word] : 0); bits; bits &= bits - 1)
      to->registers[word * WORD_BITS + (uint32_t)__builtin_ctzll(bits)].ref = GC_NULL;
}
