// The ways into and out of machine code.
//
// A *run* is a stretch of machine frames that the interpreter has entered. They call each other with no thought of the
// Java stack. Whenever one calls the runtime, each is *published*: it gets a Frame that says which instruction it is
// at, so that whatever walks the stack finds it. A frame stays published until it returns, so this costs little for
// each call.
//
// To *dissolve* a frame is to write its values to the registers of its Frame. The interpreter then finishes the method.
// That is how machine code does all that it has no instructions for.
#include "gc/barrier.h"
#include "vm/compiler/flow.h"
#include "vm/compiler/machine_code.h"
#include "vm/interpreter/code_cache.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/linking.h"
#include "vm/interpreter/slow_path.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/heap/typed_access.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/threads/monitor.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

enum {
  SITE_HINTS = 8192,
  SPARE_FRAMES = 8, // A Java stack has so many beyond one for each register, and a bridge takes no register.
  C_STACK_MARGIN_BYTES = 192 << 10, // Left for calls from C, while deeper recursion goes on in the interpreter.
  LARGEST_FRAME_BYTES = (MAX_SLOTS + 2) * sizeof(Slot),
  SAVED_REGISTERS_DEPTH = REGISTER_COUNT + 2, // In words, from a frame down to what `stub_site` has saved.
};

typedef struct MachineRun {
  struct MachineRun *outer;
  uintptr_t outer_limit;
  Frame *first;
  Frame *bridge;        // Stands for the run in the interpreter that it has called, if any.
  Frame *withdrawn;     // The outermost of its frames whose code is so.
  uintptr_t *base;      // The return address of the first frame, once that is published.
  uint32_t withdrawals; // How many it has looked into.
  bool has_left;        // The interpreter has all its frames.
} MachineRun;

// A published frame.
typedef struct {
  MachineCode *code;
  const Site *site;
  uintptr_t *sp;
} Activation;

// A hint is the index that a return address had last time. Many share one, so it is only worth a try.
static inline Activation activation_at(uintptr_t *sp) {
  static uint16_t hints[SITE_HINTS];
  MachineCode *machine = code_space_find(sp[-1]);
  uint32_t offset = (uint32_t)(sp[-1] - (uintptr_t)machine->start);
  uint16_t *hint = &hints[sp[-1] % SITE_HINTS], index = __atomic_load_n(hint, __ATOMIC_RELAXED);
  const Site *site = machine->sites;
  if (LIKELY(index < machine->site_count && site[index].offset == offset))
    return (Activation){machine, site + index, sp};
  for (uint32_t count = machine->site_count; count > 1; count -= count / 2)
    site = site[count / 2].offset <= offset ? site + count / 2 : site;
  __atomic_store_n(hint, (uint16_t)(site - machine->sites), __ATOMIC_RELAXED);
  return (Activation){machine, site, sp};
}

// ---- Publishing

static void unmark_from(Frame *frame) {
  for (; frame->machine; frame++)
    frame->machine = NULL;
}

// On the way out, the word for each frame's Frame is lent to point back at its callee.
__attribute__((noinline)) static void publish_new(Thread *t, uintptr_t *sp) {
  MachineRun *run = t->machine.run;
  uintptr_t *callee = NULL, *word;
  while (!*(word = sp + code_space_find(sp[-1])->slot_count) && word[1] != (uintptr_t)stub_entered) {
    *word = (uintptr_t)callee;
    callee = sp;
    sp = word + 2;
  }
  if (!*word) {
    run->base = word + 1;
    *word = (uintptr_t)run->first;
  }
  Frame *frame = (Frame *)*word;
  Activation at = activation_at(sp);
  for (Slot *registers = frame->registers;; frame++) {
    const Code *code = at.code->code;
    *frame = (Frame){code, &code->instructions[at.site->index], registers, at.sp};
    if (!callee)
      break;
    registers += frame->ip->a;
    at = activation_at(callee);
    word = callee + at.code->slot_count;
    callee = (uintptr_t *)*word;
    *word = (uintptr_t)(frame + 1);
  }
  t->stack.top = frame;
  unmark_from(frame + 1);
}

// A loop that calls the runtime finds its frame published, and has only to move it on.
__attribute__((always_inline)) static inline Activation publish(Thread *t, uintptr_t *sp) {
  Activation at = activation_at(sp);
  Frame *frame = (Frame *)sp[at.code->slot_count];
  if (frame == t->stack.top)
    frame->ip = &frame->code->instructions[at.site->index];
  else
    publish_new(t, sp);
  return at;
}

static Slot *slot_at(const Activation *at, uint32_t place) {
  return (Slot *)(place < REGISTER_COUNT ? at->sp - SAVED_REGISTERS_DEPTH + place : at->sp + place - REGISTER_COUNT);
}

void compiler_visit_frame(const Frame *frame, StackRootVisitor *visitor) {
  Activation at = activation_at(frame->machine);
  const uint16_t *roots = at.code->tables + at.site->table;
  for (uint32_t i = 1; i <= roots[0]; i++)
    if (slot_at(&at, roots[i])->ref != GC_NULL)
      visitor->visit(visitor, &slot_at(&at, roots[i])->ref, frame->code->method);
}

// ---- Dissolving

static const uint16_t *objects_of(const Activation *at) {
  const uint16_t *roots = at->code->tables + at->site->table;
  return roots + 1 + roots[0];
}

// Adds the frame's virtual objects, empty. Each seems to come from its own instruction, should it be sampled.
static bool make_objects(Thread *t, Frame *frame, HandleScope *scope, HandleList *made) {
  Activation at = activation_at(frame->machine);
  const uint16_t *objects = objects_of(&at);
  const Instruction *ip = frame->ip;
  bool has_all = true;
  for (uint32_t i = 1; i <= objects[0]; i++) {
    Handle object = handle_new(scope);
    LIST_ADD(made, object);
    frame->ip = &frame->code->instructions[objects[i]];
    has_all = has_all && object_new(t, class_table[frame->ip->x], object);
  }
  frame->ip = ip;
  return has_all;
}

static Slot value_at(const Activation *at, uint32_t place, const Handle *objects) {
  uint32_t index = place & PLACE_INDEX_MASK;
  switch (place - index) {
  case PLACE_CONSTANT: return (Slot){.j = at->code->constants[index]};
  case PLACE_MIRROR: return (Slot){.bits = gc_type_owner((GcTypeId)at->code->constants[index])};
  case PLACE_VIRTUAL: CHECK(objects, "a site has lost its objects"); return (Slot){.bits = handle_get(objects[index])};
  default: return *slot_at(at, place);
  }
}

GcRef compiler_read_argument(const Frame *frame, uint32_t reg) {
  Activation at = activation_at(frame->machine);
  const uint16_t *word = objects_of(&at) + 1 + *objects_of(&at);
  for (uint32_t left = *word++; left > 0; left--, word += *word & BINDS_FIELD ? 3 : 2)
    if (*word == reg)
      return value_at(&at, word[1], NULL).ref;
  return GC_NULL;
}

// Writes the first `count` registers, with zeros where nothing is needed. Returns how many objects it has filled.
static uint32_t write_registers(Frame *frame, size_t count, const Handle *objects) {
  Activation at = activation_at(frame->machine);
  uint32_t object_count = *objects_of(&at);
  const uint16_t *word = objects_of(&at) + 1 + object_count;
  memset(frame->registers, 0, count * sizeof(Slot));
  for (uint32_t left = *word++; left > 0; left--, word += 2) {
    if (!(*word & BINDS_FIELD)) {
      frame->registers[word[0]] = value_at(&at, word[1], objects);
      continue;
    }
    GcRef object = value_at(&at, PLACE_VIRTUAL | (*word & ~BINDS_FIELD) >> 4, objects).ref;
    BasicType type = (BasicType)(*word++ & 15);
    if (object != GC_NULL)
      store_typed(object_at(object, word[0]), type, value_at(&at, word[1], objects), __ATOMIC_RELAXED);
  }
  frame->machine = NULL;
  return object_count;
}

// For an error at an instruction that cannot throw, and so has no way to the handlers that would do this.
static void leave_monitors(Thread *t, const Frame *frame) {
  Bump memory = {0};
  int32_t count = flow_analyze(frame->code, &memory).points[frame->ip - frame->code->instructions].monitor_count;
  bump_free(&memory);
  while (count-- > 0 && t->locks.top > t->locks.base)
    monitor_unlock(t, t->locks.top[-1].object);
}

// Dissolves the top frame. With a `result`, its instruction is done, and has given that unless it has thrown. If a
// machine frame lies below, a bridge is put between them.
static void dissolve(Thread *t, MachineRun *run, const uint64_t *result) {
  Frame *frame = t->stack.top;
  const Instruction *ip = frame->ip;
  HANDLE_SCOPE(scope, t);
  HandleList objects = {0};
  Handle reference = handle_of(&scope, result && ip->result == RESULT_REFERENCE ? (GcRef)*result : GC_NULL);
  Handle exception = handle_new(&scope);
  if (thread_has_exception(t)) {
    handle_set(reference, GC_NULL);
    exception_take(t, exception);
  }
  if (make_objects(t, frame, &scope, &objects))
    t->exception = handle_get(exception);
  else if (code_position(frame->code, ip).first_catch == NO_CATCH)
    leave_monitors(t, frame);
  if (frame != run->first) {
    frame[1] = frame[0];
    frame[0] = (Frame){NULL, interpreter_return_to_c, frame[1].registers, NULL};
    t->stack.top = ++frame;
  }
  write_registers(frame, frame->code->register_count, objects.items);
  free(objects.items);
  if (thread_has_exception(t)) {
    slow_path_unwind(t);
  } else if (result) {
    if (ip->result != RESULT_NONE)
      frame->registers[ip->d].bits = ip->result == RESULT_REFERENCE ? handle_get(reference) : *result;
    frame->ip++;
  } else if (ip->operation == DO_ENTER) { // It must not come straight back.
    __atomic_store_n((int32_t *)&ip->x, 1, __ATOMIC_RELAXED);
  }
}

// Runs the frames above the bridge, and pops it. Meanwhile the run may have been dissolved, and then the interpreter
// has come to some other frame with no code, which the next interpreter out must come to as well.
static uint64_t interpret(Thread *t, MachineRun *run, Frame *bridge) {
  run->bridge = bridge;
  interpreter_run(t);
  run->bridge = NULL;
  if (run->has_left) {
    t->stack.top->ip = &interpreter_return_to_c[1];
    return 0;
  }
  t->stack.top--;
  return bridge->registers->bits;
}

// Has the interpreter finish the top frame, and returns its result.
static uint64_t hand_over(Thread *t, MachineRun *run, const uint64_t *result) {
  Frame *frame = t->stack.top;
  dissolve(t, run, result);
  run->withdrawn = run->withdrawn == frame ? NULL : run->withdrawn;
  run->has_left = frame == run->first;
  return run->has_left ? 0 : interpret(t, run, frame);
}

// Code that is withdrawn must not be returned to, so the frames above it cannot stay either.
static inline bool is_withdrawn(const Thread *t, MachineRun *run) {
  if (UNLIKELY(run->withdrawals != compiler_withdrawals)) {
    run->withdrawals = compiler_withdrawals;
    for (Frame *frame = t->stack.top; frame >= run->first; frame--)
      run->withdrawn = code_space_find(frame->machine[-1])->withdrawn ? frame : run->withdrawn;
  }
  return run->withdrawn;
}

// The instruction of the top frame has given `value`, or thrown.
__attribute__((noinline)) static Onward go_on(Thread *t, MachineRun *run, uint64_t value) {
  while (!run->has_left) {
    Frame *frame = t->stack.top;
    bool must_leave = is_withdrawn(t, run);
    if (LIKELY(!must_leave && !thread_has_exception(t)))
      return (Onward){value, frame->machine - 1};
    if (!must_leave && slow_path_may_catch(frame, t->exception)) {
      Activation at = activation_at(frame->machine);
      if (at.site->catches)
        return (Onward){0, frame->machine - 1};
      if (at.site->kind != SITE_EXIT && operation_is(frame->ip->operation, NEW_FRAME))
        compiler_note_failed_guess(at.code, at.site->index);
      must_leave = true;
    }
    if (must_leave || frame == run->first || linking_is_main(frame->code->method)) {
      value = hand_over(t, run, &value);
    } else {
      frame->machine = NULL;
      t->stack.top--;
    }
  }
  return (Onward){0, run->base};
}

bool compiler_is_bridge(const Thread *t, const Frame *frame) {
  const MachineRun *run = t->machine.run;
  while (run && run->bridge != frame)
    run = run->outer;
  return run;
}

bool compiler_dissolve(Thread *t, const Frame *bottom) {
  if (!t->machine.run || t->machine.run->first <= bottom)
    return true;
  HANDLE_SCOPE(scope, t);
  HandleList objects = {0};
  bool has_all = true;
  for (Frame *frame = (Frame *)bottom + 1; has_all && frame <= t->stack.top; frame++)
    has_all = !frame->machine || make_objects(t, frame, &scope, &objects);
  Frame *kept = (Frame *)bottom;
  uint32_t filled = 0;
  for (Frame *frame = kept + 1; has_all && frame <= t->stack.top; frame++) {
    if (frame->machine)
      filled += write_registers(frame, frame->ip->a, objects.items ? objects.items + filled : NULL);
    if (frame->code)
      *++kept = *frame;
  }
  free(objects.items);
  t->exception = GC_NULL;
  t->stack.top = has_all ? kept : t->stack.top;
  for (; has_all && t->machine.run && t->machine.run->first > bottom; t->machine.run = t->machine.run->outer) {
    t->machine.run->has_left = true;
    t->machine.limit = t->machine.run->outer_limit;
  }
  return has_all;
}

// ---- What machine code asks for

// One that neither locks, yields nor touches a mapped file needs no run of the interpreter around it.
static bool is_plain_native(const Thread *t, const Code *code) {
  return code->instructions->operation == DO_RUN_NATIVE && !t->continuation &&
         code->method->holder->well_known != JDK_UNSAFE;
}

static inline uint64_t call_native(Thread *t, const Code *code, Slot *registers) {
  java_stack_push(&t->stack, code, registers);
  t->stack.top->ip = code->instructions;
  Slot *result = &registers[code->instructions->d];
  bool has_returned = native_invoke(t, code->instructions->method, registers, result);
  t->stack.top--;
  return !has_returned ? 0 : code->instructions->result == RESULT_WIDE ? result->bits : result->ref;
}

__attribute__((noinline)) static uint64_t call_bytecode(Thread *t, MachineRun *run, const Code *code, Slot *registers) {
  java_stack_push(&t->stack, NULL, registers);
  t->stack.top->ip = interpreter_return_to_c;
  java_stack_push(&t->stack, code, registers);
  t->stack.top->ip = code->instructions;
  return interpret(t, run, t->stack.top - 1);
}

__attribute__((always_inline)) static inline uint64_t call_interpreted(Thread *t, MachineRun *run, Method *callee) {
  const Frame *frame = t->stack.top;
  Slot *registers = frame->registers + frame->ip->a;
  const Code *code = atomic_load_explicit(&callee->code, memory_order_acquire);
  if (registers > t->stack.limit)
    return throw_stack_overflow(t);
  if (!code && !(slow_path_find_callee(t, frame, t->machine.arguments, &callee) && code_cache_get(t, callee, &code)))
    return 0;
  for (uint32_t i = 0; i < callee->argument_slots; i++) // A wider copy would stall on the stores just made.
    registers[i].bits = __atomic_load_n(&t->machine.arguments[i].bits, __ATOMIC_RELAXED);
  return is_plain_native(t, code) ? call_native(t, code, registers) : call_bytecode(t, run, code, registers);
}

Onward frames_call(Thread *t, uintptr_t *sp, Method *callee) {
  if (callee->leaf && callee->entry != stub_leaf && !leaf_may_fault(callee))
    __atomic_store_n(&callee->entry, stub_leaf, __ATOMIC_RELAXED);
  MachineRun *run = t->machine.run;
  publish(t, sp);
  uint64_t value = call_interpreted(t, run, callee);
  bool is_calm = !run->has_left && !run->withdrawn && run->withdrawals == compiler_withdrawals;
  return LIKELY(is_calm && !thread_has_exception(t)) ? (Onward){value, sp - 1} : go_on(t, run, value);
}

static uint64_t complete(Thread *t, MachineRun *run, const Instruction *ip) {
  if (ip->operation == DO_CALL_LEAF)
    return call_interpreted(t, run, ip->method);
  HANDLE_SCOPE(scope, t);
  bool locks = ip->operation == DO_MONITOR_ENTER || ip->operation == DO_MONITOR_EXIT;
  Handle object = handle_of(&scope, locks ? t->machine.arguments[0].ref : GC_NULL);
  bool done = ip->operation == DO_MONITOR_ENTER ? monitor_enter(t, object)
              : locks                           ? monitor_exit(t, object)
                                                : slow_path_allocate(t, ip, t->machine.arguments, object);
  uint64_t result = done ? handle_get(object) : GC_NULL;
  bool must_be_young = ip->operation == DO_NEW ||
                       (ip->operation == DO_NEW_ARRAY && done && gc_array_length((GcRef)result) <= SHORT_ARRAY_LENGTH);
  return done && must_be_young && !gc_is_young((GcRef)result) ? hand_over(t, run, &result) : result;
}

Onward frames_at_site(Thread *t, uintptr_t *sp) {
  MachineRun *run = t->machine.run;
  Activation at = publish(t, sp);
  SiteKind kind = at.site->kind;
  if (kind == SITE_COMPLETE && !(t->continuation && t->stack.top->ip->operation == DO_MONITOR_ENTER)) // That may yield.
    return go_on(t, run, complete(t, run, t->stack.top->ip));
  if (thread_has_exception(t))
    return go_on(t, run, 0);
  if (kind == SITE_GUESS)
    compiler_note_failed_guess(at.code, at.site->index);
  if (kind == SITE_POLL || (kind == SITE_ENTRY && (uintptr_t)sp >= t->machine.limit)) {
    thread_poll(t);
    if (!is_withdrawn(t, run))
      return (Onward){0, sp - 1};
  }
  return go_on(t, run, hand_over(t, run, NULL));
}

bool compiler_handle_fault(void *context) {
  Thread *t = thread_current();
  uintptr_t address = context_instruction(context) + 1;
  const MachineCode *machine = code_space_find(address);
  if (t && t->machine.in_leaf) {
    context_decline(context, t, t->machine.in_leaf);
    return true;
  }
  for (uint32_t i = 0; machine && i < machine->site_count; i++)
    if ((uintptr_t)machine->start + machine->sites[i].offset == address) {
      context_call_site(context, address);
      return true;
    }
  return false;
}

// ---- Entering

// The limit of the C stack is set so that it also guards the Java stack: see generate.c.
static uintptr_t limit_for(const Thread *t, uintptr_t sp) {
  ptrdiff_t room_bytes = (t->stack.limit - t->stack.top->registers - 2) * (ptrdiff_t)sizeof(Slot);
  uintptr_t for_c = t->stack.c_stack_limit + C_STACK_MARGIN_BYTES, for_java = sp - (uintptr_t)room_bytes;
  return for_c > for_java || (room_bytes > 0 && for_java > sp) ? for_c : for_java;
}

void compiler_enter(Thread *t) {
  Frame *frame = t->stack.top;
  const MachineCode *machine = compiler_find(frame);
  uintptr_t sp = (uintptr_t)__builtin_frame_address(0), limit = limit_for(t, sp);
  bool has_spare_frame = frame - t->stack.base <= frame->registers - t->stack.base->registers + SPARE_FRAMES / 2;
  if (!machine || !has_spare_frame || sp < limit + 2 * (uintptr_t)LARGEST_FRAME_BYTES) {
    frame->ip++;
    return;
  }
  const Method *method = frame->code->method;
  BasicType result_type = method->result_type;
  for (uint32_t i = 0; machine->takes_arguments && i < method->argument_slots; i++) {
    bool is_narrow = i < ARGUMENT_REGISTER_COUNT && !(machine->wide_parameters >> i & 1);
    t->machine.arguments[i].bits = is_narrow ? frame->registers[i].ref : frame->registers[i].bits;
  }
  t->machine.self = t;
  t->machine.registers = frame->registers;
  MachineRun run = {t->machine.run, t->machine.limit, frame, .withdrawals = compiler_withdrawals};
  t->machine.run = &run;
  t->machine.limit = limit;
  uint64_t result = stub_enter(t, machine->start);
  t->machine.run = run.outer;
  t->machine.limit = run.outer_limit;
  if (run.has_left)
    return;
  unmark_from(frame);
  Frame *caller = t->stack.top = frame - 1;
  if (result_type != TYPE_VOID)
    caller->registers[caller->ip->d].bits = result;
  caller->ip++;
}
