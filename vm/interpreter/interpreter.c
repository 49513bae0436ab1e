// The handlers. Each is a C function that runs one step, or a fused sequence of steps, and then calls the next handler
// as its last act. The compiler turns that call into a jump, and the arguments stay in machine registers throughout.
// In builds where it would not (TENURE_NO_TAIL_CALLS), a handler returns to a loop that makes the call.
#include "vm/interpreter/interpreter.h"

#include "gc/base/memory.h"
#include "vm/interpreter/lost_page.h"
#include "vm/interpreter/retreat.h"
#include "vm/interpreter/semantics.h"
#include "vm/interpreter/slow_path.h"

#ifdef TENURE_NO_TAIL_CALLS
static _Thread_local Machine suspended;
#define CONTINUE(m) (suspended = (m))
#else
#define CONTINUE(m) (m).next((m).ip, (m).registers, (m).t, (m).accumulator, (m).double_accumulator)
#endif

// Defines a handler from statements that use RUN.
#define HANDLER(name, steps) \
  static void name(const Instruction *ip, Slot *registers, Thread *t, uint64_t accumulator, \
                   double double_accumulator) { \
    Machine m = {ip, registers, t, accumulator, double_accumulator, FORM_R, false, NULL}; \
    steps; \
    dispatch(&m, m.ip); \
    CONTINUE(m); \
  }

#define RUN(step) \
  if (step(&m) == LEAVE) { \
    CONTINUE(m); \
    return; \
  }

// bench/fusions defines this to watch each instruction run, unfused.
#ifdef TRACE_INSTRUCTION
enum { FUSING = false };
#else
enum { FUSING = true };
#define TRACE_INSTRUCTION(t, ip)
#endif

static void run(Machine m) {
  CONTINUE(m);
#ifdef TENURE_NO_TAIL_CALLS
  while (suspended.next) {
    TRACE_INSTRUCTION(suspended.t, suspended.ip);
    suspended.next(suspended.ip, suspended.registers, suspended.t, suspended.accumulator, suspended.double_accumulator);
  }
#endif
}

// ---- One handler for each form of each operation. `ADD_AI` is the step of ADD in form AI. A fused sequence may have
// `ADD_AI_F` instead, which leaves a fleeting result in the accumulator alone.

enum { KEY_COUNT = OPERATION_COUNT * FORM_COUNT, FLEETING_KEY = 1 << 15 };

#define DEFINE_STEP(step, name, form_name, is_fleeting) \
  __attribute__((unused)) INLINE Flow step(Machine *m) { \
    m->form = FORM_##form_name; \
    m->fleeting = is_fleeting; \
    return step_##name(m); \
  } \
  enum { KEY_##step = DO_##name * FORM_COUNT + FORM_##form_name + (is_fleeting)*FLEETING_KEY };
#define DEFINE_FORM(name, form_name) \
  DEFINE_STEP(name##_##form_name, name, form_name, false) \
  DEFINE_STEP(name##_##form_name##_F, name, form_name, true) \
  HANDLER(handle_##name##_##form_name, RUN(name##_##form_name))
#define OPERATION(name, forms, traits) FORMS_##forms(DEFINE_FORM, name)
#include "vm/code/operations.def"
#undef OPERATION

static uint16_t key_of(const Instruction *instruction) {
  return instruction->operation * FORM_COUNT + instruction->form;
}

#define LIST_FORM(name, form_name) [KEY_##name##_##form_name] = handle_##name##_##form_name,
static Handler *const handlers[KEY_COUNT] = {
#define OPERATION(name, forms, traits) FORMS_##forms(LIST_FORM, name)
#include "vm/code/operations.def"
#undef OPERATION
};

// ---- The handlers that steps defer to.

// These handlers, and the runtime, read every operand from its register.
INLINE void store_fleeting(const Machine *m) {
  if (instruction_takes_accumulator(m->ip) && m->ip[-1].fleeting)
    m->registers[m->ip[-1].d].bits = m->accumulator;
}

// Goes on wherever the runtime has left the top frame. A collection may have moved what was in the accumulator, so it
// is loaded again from the register that has the same value.
INLINE Flow resume(Machine *m) {
  const Frame *frame = m->t->stack.top;
  m->registers = frame->registers;
  ptrdiff_t before = frame->code ? frame->ip - frame->code->instructions : 0;
  for (ptrdiff_t back = 1; back <= before && back <= ACCUMULATOR_REACH; back++)
    if (frame->ip[-back].result != RESULT_NONE) {
      m->accumulator = m->registers[frame->ip[-back].d].bits;
      m->double_accumulator = (Slot){.bits = m->accumulator}.d;
      break;
    }
  return dispatch(m, frame->ip);
}

INLINE Flow call_runtime(Machine *m, void (*function)(Thread *t)) {
  store_fleeting(m);
  m->t->stack.top->ip = m->ip;
  function(m->t);
  return resume(m);
}

INLINE Flow go_slowly(Machine *m) { return call_runtime(m, slow_path_run); }
INLINE Flow go_poll(Machine *m) { return call_runtime(m, thread_poll); }
INLINE Flow go_enter(Machine *m) { return call_runtime(m, compiler_enter); }
INLINE Flow go_unwind(Machine *m) { return call_runtime(m, slow_path_unwind); }
INLINE Flow go_retreat(Machine *m) { return call_runtime(m, retreat_top_frame); }
INLINE Flow go_cross(Machine *m) { return call_runtime(m, slow_path_cross); }

// The instruction may have to stay unlinked, while its class is being initialized, and yet run this once.
INLINE Flow go_link(Machine *m) {
  m->t->stack.top->ip = m->ip;
  if (!slow_path_link(m->t))
    return defer(m, handle_exception);
  resume(m);
  return defer(m, handlers[key_of(m->ip)]);
}

INLINE Flow check_type(Machine *m) {
  store_fleeting(m);
  bool passes = class_is_subtype(class_of(operand_a(m).ref), class_table[m->ip->y]);
  if (m->ip->operation == DO_INSTANCE_OF)
    return give(m, passes);
  return passes ? go_on(m) : defer(m, handle_slowly);
}

INLINE Flow check_and_store(Machine *m) {
  store_fleeting(m);
  m->form = form_has_index(m->ip->form) ? FORM_N : FORM_R;
  if (!class_is_subtype(class_of(operand_d(m).ref), class_of(operand_a(m).ref)->component))
    return defer(m, handle_slowly);
  return store_element(m, TYPE_REFERENCE, operand_d(m));
}

INLINE Flow count_receiver(Machine *m) {
  store_fleeting(m);
  if (m->ip->operation == DO_PROFILE)
    receiver_rows_count(m->ip->rows, receiver_type(operand_a(m).ref));
  else
    receiver_rows_count_exactly(m->ip->rows, m->t, receiver_type(operand_a(m).ref));
  return go_on(m);
}

// clang-format off
HANDLER(handle_slowly, RUN(go_slowly))
HANDLER(handle_poll, RUN(go_poll))
HANDLER(handle_enter, RUN(go_enter))
HANDLER(handle_exception, RUN(go_unwind))
HANDLER(handle_crossing, RUN(go_cross))
HANDLER(handle_retreat, RUN(go_retreat))
HANDLER(handle_unlinked, RUN(go_link))
HANDLER(handle_type_check, RUN(check_type))
HANDLER(handle_array_store, RUN(check_and_store))
HANDLER(handle_receiver, RUN(count_receiver))
// clang-format on

static void handle_exit(const Instruction *, Slot *, Thread *, uint64_t, double) {
#ifdef TENURE_NO_TAIL_CALLS
  suspended.next = NULL;
#endif
}

// ---- One handler for each of the first cases of a switch. Were the next instruction found by indexing with the key,
// all that follows would wait for the key. A jump to a handler is predicted, and so nothing waits. The numbers are
// octal.

#define EIGHT_CASES(EACH, n) EACH(n##0) EACH(n##1) EACH(n##2) EACH(n##3) EACH(n##4) EACH(n##5) EACH(n##6) EACH(n##7)
#define ALL_CASES(EACH) EIGHT_CASES(EACH, 00) EIGHT_CASES(EACH, 01) EIGHT_CASES(EACH, 02) EIGHT_CASES(EACH, 03)
#define DEFINE_CASE(n) \
  INLINE Flow case_##n(Machine *m) { return jump(m, instruction_target(m->ip + 1 + (n))); } \
  HANDLER(handle_case_##n, RUN(case_##n))
#define LIST_CASE(n) handle_case_##n,
ALL_CASES(DEFINE_CASE)
static Handler *const case_handlers[CASE_HANDLERS] = {ALL_CASES(LIST_CASE)};

// ---- Fused handlers. The instructions stay as they are, so anything may still jump or defer into their midst.

typedef struct {
  Handler *handler;
  uint16_t keys[MAX_FUSED];
  uint16_t length;
} Fusion;

#define FUSE2(a, b) HANDLER(handle_##a##__##b, RUN(a) RUN(b))
#define FUSE3(a, b, c) HANDLER(handle_##a##__##b##__##c, RUN(a) RUN(b) RUN(c))
#define FUSE4(a, b, c, d) HANDLER(handle_##a##__##b##__##c##__##d, RUN(a) RUN(b) RUN(c) RUN(d))
#include "vm/interpreter/fusions.def"
#undef FUSE2
#undef FUSE3
#undef FUSE4

static const Fusion fusions[] = {
#define FUSE2(a, b) {handle_##a##__##b, {KEY_##a, KEY_##b}, 2},
#define FUSE3(a, b, c) {handle_##a##__##b##__##c, {KEY_##a, KEY_##b, KEY_##c}, 3},
#define FUSE4(a, b, c, d) {handle_##a##__##b##__##c##__##d, {KEY_##a, KEY_##b, KEY_##c, KEY_##d}, 4},
#include "vm/interpreter/fusions.def"
};

enum { FUSION_COUNT = sizeof fusions / sizeof *fusions, FUSION_BUCKETS = 2048 };

// The fusions, chained by their first two keys. A link is an index plus one.
static uint16_t first_fusion[FUSION_BUCKETS], next_fusion[FUSION_COUNT];

static uint16_t *fusion_bucket(uint32_t first, uint32_t second) {
  return &first_fusion[(first % FLEETING_KEY * 61 + second % FLEETING_KEY) % FUSION_BUCKETS];
}

static void index_fusions(void) {
  for (uint32_t i = 0; i < FUSION_COUNT; i++) {
    uint16_t *bucket = fusion_bucket(fusions[i].keys[0], fusions[i].keys[1]);
    next_fusion[i] = *bucket;
    *bucket = (uint16_t)(i + 1);
  }
}

static bool fusion_matches(const Fusion *fusion, const Instruction *first, uint32_t available) {
  if (fusion->length > available)
    return false;
  for (uint32_t i = 0; i < fusion->length; i++) {
    bool would_lose_result = fusion->keys[i] >= FLEETING_KEY && !first[i].fleeting;
    if (first[i].unlinked || would_lose_result || key_of(&first[i]) != fusion->keys[i] % FLEETING_KEY)
      return false;
  }
  return true;
}

void interpreter_fuse(Instruction *instructions, uint32_t count) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, index_fusions);
  AUTO_FREE uint32_t *dispatches = memory_allocate(count + 1, sizeof *dispatches); // From each instruction to the end.
  for (uint32_t i = count; i-- > 0;) {
    Instruction *first = &instructions[i];
    dispatches[i] = 1 + dispatches[i + 1];
    uint16_t link = FUSING && i + 1 < count ? *fusion_bucket(key_of(first), key_of(first + 1)) : 0;
    for (uint32_t longest = 1; link; link = next_fusion[link - 1]) {
      const Fusion *fusion = &fusions[link - 1];
      if (!fusion_matches(fusion, first, count - i))
        continue;
      uint32_t cost = 1 + dispatches[i + fusion->length];
      if (cost < dispatches[i] || (cost == dispatches[i] && fusion->length > longest)) {
        first->handler = fusion->handler;
        dispatches[i] = cost;
        longest = fusion->length;
      }
    }
  }
}

// ---- Entry points

const Instruction interpreter_return_to_c[2] = {{.d = 0}, {.handler = handle_EXIT_R, .operation = DO_EXIT}};

Handler *interpreter_handler(const Instruction *instruction) {
  return instruction->unlinked ? handle_unlinked : handlers[key_of(instruction)];
}

Handler *interpreter_crossing_handler(void) { return handle_crossing; }
Handler *interpreter_retreat_handler(void) { return handle_retreat; }

// A retreat is opened only while the world is stopped, so not between these two steps.
void interpreter_set_handler(Instruction *instruction, Handler *handler) {
  if (__atomic_load_n(&instruction->handler, __ATOMIC_RELAXED) != handle_retreat)
    __atomic_store_n(&instruction->handler, handler, __ATOMIC_RELEASE);
}

void interpreter_run(Thread *t) {
  sigjmp_buf landing, *outer = t->stack.landing;
  t->stack.landing = &landing;
  if (sigsetjmp(landing, false))
    lost_page_throw(t);
  Machine m = {.t = t};
  resume(&m);
  jump(&m, m.ip);
  run(m);
  t->stack.landing = outer;
}

uint64_t interpreter_evaluate(Operation operation, uint64_t a, uint64_t b) {
  static Thread never_polled;
  Slot registers[] = {{true}, {a}, {b}};
  Instruction program[] = {{.operation = operation, .a = 1, .b = 2, .y = 2 * sizeof(Instruction)},
                           {.handler = operation_is(operation, BRANCHES) ? handle_CONSTANT_R : handle_EXIT_R},
                           {.handler = handle_EXIT_R}};
  run((Machine){.ip = program, .registers = registers, .t = &never_polled, .next = interpreter_handler(program)});
  return registers[0].bits;
}
