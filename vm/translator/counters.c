// The instructions that count, and what the optimiser makes of their counts.
//
// Profiling code tallies every stretch of bytecode between branches. In optimised code the tallies give each node a
// *weight*, which steers inlining and layout. What has never run yet goes on being tallied there, and once it proves
// hot the method is translated again.
#include "vm/base/options.h"
#include "vm/translator/translator.h"

#include <sys/param.h>

enum { WARM_FRACTION = 4 }; // Of the calls that make a method hot: after these it is profiled.

// Each generation waits twice as long as the one before, so that translating takes a bounded share of the time.
static uint64_t patience(const Translator *x) {
  if (x->generation == GENERATION_QUICK)
    return options.compile_threshold / WARM_FRACTION;
  return ((uint64_t)options.compile_threshold + 1) << (x->generation - GENERATION_PROFILING);
}

static void emit_counter(Translator *x, Operation operation, uint64_t count) {
  emit_node(x, operation)->code.x = (int32_t)MIN(count, INT32_MAX);
}

static void emit_crossing(Translator *x, int32_t bci) {
  Node *crossing = node_insert_before(&x->program.head, node_new(&x->program, NODE_CROSSING));
  crossing->code.x = bci;
  crossing->weight = x->weight;
}

// The VM reads the arguments of executePrivileged in its frame, which machine code would not have.
void count_for_compiler(Translator *x, uint32_t runs_per_call) {
  if (optimizing(x) && compiler_is_on() && !(x->program.method->traits & METHOD_RUNS_PRIVILEGED))
    emit_counter(x, DO_ENTER, (uint64_t)MIN(options.machine_code_threshold, INT32_MAX) * runs_per_call);
}

void count_entry(Translator *x) {
  if (!options.optimize)
    return;
  emit_crossing(x, METHOD_ENTRY_BCI);
  if (!optimizing(x))
    emit_counter(x, DO_COUNT_DOWN, patience(x));
  count_for_compiler(x, 1);
}

void count_loop(Translator *x) {
  const Activation *a = x->activation;
  if (!options.optimize)
    return;
  if (x->top == a->stack && !a->region->outer)
    emit_crossing(x, (int32_t)a->bci);
  if (!optimizing(x))
    emit_counter(x, DO_COUNT_DOWN, patience(x) * LOOP_ROUNDS_PER_CALL);
}

static uint32_t tally_at(const Activation *a, uint32_t index) {
  return __atomic_load_n(&a->profile->tallies[index], __ATOMIC_RELAXED);
}

static void emit_tally(Translator *x, uint32_t index, uint64_t limit) {
  Node *node = emit_node(x, DO_TALLY);
  node->code.tally = &x->activation->profile->tallies[index];
  node->code.b = limit < UINT16_MAX ? (uint16_t)limit : UINT16_MAX - optimizing(x);
}

void count_stretch(Translator *x, uint32_t index) {
  Activation *a = x->activation;
  x->counted = false;
  if (profiling(x))
    emit_tally(x, index, UINT16_MAX);
  if (!optimizing(x))
    return;
  // A root that was profiled only in a loop has no calls. An inlined method with none was never profiled at all, and
  // nor is anything if the optimiser runs at the first call.
  uint32_t calls = tally_at(a, a->method->bytecode_length);
  a->tally = tally_at(a, index);
  if (a->caller ? calls == 0 : options.compile_threshold == 0) {
    x->weight = a->weight;
    return;
  }
  x->weight = a->caller ? a->weight * (float)a->tally / (float)calls : (float)a->tally;
  if (a->tally == 0 && x->generation < LAST_GENERATION) {
    emit_tally(x, index, patience(x));
    x->counted = true;
  }
}

void count_branch(Translator *x, Node *node, uint32_t bci) {
  uint32_t reached = x->activation->tally;
  count_stretch(x, bci + 1);
  // A stretch that began to run only later has been tallied for longer than the branch, which then counts as even.
  uint32_t passed = x->activation->tally;
  if (node)
    node->taken = reached == 0 || passed > reached + 1 ? UINT8_MAX / 2
                  : passed >= reached                  ? 0
                                                       : (uint8_t)((UINT8_MAX - 1) * (reached - passed) / reached + 1);
}

void count_ignorance(Translator *x) {
  if (optimizing(x) && x->generation < LAST_GENERATION && !x->counted)
    emit_counter(x, DO_COUNT_DOWN, patience(x));
  x->counted = true;
}

void count_receiver(Translator *x, Operand *receiver, bool wanted) {
  MethodProfile *profile = x->activation->profile;
  if (!profile || (!wanted && !profile->exact))
    return;
  ReceiverRows *rows = type_profile_rows(profile, x->activation->bci);
  if (rows)
    emit_on(x, profile->exact ? DO_PROFILE_EXACTLY : DO_PROFILE, receiver)->code.rows = rows;
}
