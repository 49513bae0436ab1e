// A method is translated quickly at its first call, and again whenever a counter in its code runs out. A guess
// in optimised code stands behind a guard that falls back on an ordinary call, so replaced code may go on running for
// as long as it likes. It is only invited to leave, at its Crossings. Code that relies on something with no guard, such
// as the body of a method that it has inlined, is withdrawn before that changes, and its frames leave at their
// Retreats.
//
// When the code has grown by a good deal, the next collection sweeps it. That frees what has been replaced, and the
// quick translations that have not been called since the sweep before: most methods run only while a program starts.
#include "vm/interpreter/code_cache.h"

#include "gc/base/memory.h"
#include "vm/base/clock.h"
#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/linking.h"
#include "vm/interpreter/listing.h"
#include "vm/interpreter/type_profile.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/threads/thread.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

#include <unistd.h>

enum { SWEEP_BYTES = 512 << 10 };

_Atomic int64_t code_cache_optimizing_nanos;
static Code *_Atomic codes;
static _Atomic size_t size_bytes;
static size_t next_sweep_bytes = SWEEP_BYTES;

size_t code_cache_size_bytes(void) { return size_bytes + compiler_size_bytes(); }

static void print(const Code *code) {
  FILE *out = console_out();
  flockfile(out);
  fprintf(out, "translation %u of %s.%.*s%.*s: %u instructions\n", code->generation, code->method->holder->binary_name,
          SYMBOL_ARGS(method_name(code->method)), SYMBOL_ARGS(method_descriptor(code->method)),
          code->instruction_count);
  if (options.print_translation)
    code_print(code, out);
  fflush(out);
  funlockfile(out);
}

// ---- Sweeping

// Makes the guards for unloading classes fail for good, since their ids will be given out again. What was inlined
// behind them is dead then. Returns whether there were any.
static bool forget_unloading_classes(Code *code) {
  bool found = false;
  for (Instruction *ip = code->instructions; ip < code->instructions + code->instruction_count; ip++)
    if (operation_is(ip->operation, HOLDS_CLASS) && ip->x && class_table[ip->x] && class_table[ip->x]->unloading) {
      ip->x = 0;
      found = true;
    }
  for (Scope *scope = (Scope *)code->scopes; scope < code->scopes + code->scope_count; scope++)
    if (scope->method->holder->unloading) {
      found |= scope->held;
      scope->method = code->method;
    }
  return found;
}

// The first crossing of a quick translation is at the COUNT_DOWN of its calls.
static bool has_been_idle(Code *code) {
  if (code->generation != GENERATION_QUICK || code->crossing_count == 0)
    return false;
  int32_t before = code->calls_left;
  code->calls_left = code->instructions[code->crossings[0].index].x;
  return !code->on_stack && (code->calls_left == before || code->method->traits & METHOD_CLASS_INITIALIZER);
}

static void note_on_stack(const Frame *frame) {
  Code *code = (Code *)frame->code;
  for (uint32_t i = 0; !code->on_stack && i < code->scope_count; i++)
    code->scopes[i].method->file->running = true;
  code->on_stack = true;
}

static bool is_useless(Code *code) {
  const Method *method = code->method;
  return method->holder->unloading || (method_is_obsolete(method) && !method->file->running) || has_been_idle(code);
}

static void sweep(bool unloading) {
  for (const Thread *each = threads_first(); each; each = each->next)
    for (const Frame *frame = each->stack.top; frame != each->stack.base; frame--)
      if (frame->code)
        note_on_stack(frame);
  virtual_threads_visit_frames(note_on_stack);
  compiler_hold();
  Code *kept = NULL;
  for (Code *code = codes, *next; code; code = next) {
    next = code->next;
    // Code that has lost a guess is dropped, and its method warms up afresh with the classes that are left.
    bool has_lost_guess = unloading && code->generation >= GENERATION_OPTIMIZED && forget_unloading_classes(code);
    if (code->method->code == code && (has_lost_guess || is_useless(code)))
      code->method->code = NULL;
    if (has_lost_guess)
      compiler_withdraw(code);
    if (code->on_stack || code->method->code == code) {
      code->on_stack = false;
      code->next = kept;
      kept = code;
    } else {
      size_bytes -= code->size_bytes;
      compiler_release(code);
      free(code->reference_map);
      free(code->written_map);
      free(code);
    }
  }
  codes = kept;
  compiler_continue();
  next_sweep_bytes = size_bytes + size_bytes / 8 + SWEEP_BYTES;
}

static void withdraw(Code *code);

static void after_collection(GcHooks *, const GcCollection *) {
  for (Code *code = codes; options.withdraw_a_lot && code; code = code->next)
    if (code->retreat_count > 0)
      withdraw(code);
  if (size_bytes >= next_sweep_bytes)
    sweep(false);
}

static void add_hooks(void) {
  static GcHooks hooks = {.after_collection = after_collection};
  gc_add_hooks(&hooks);
}

void code_cache_sweep(void) { sweep(false); }

void code_cache_purge(void) {
  type_profile_purge_all();
  sweep(true);
}

void code_cache_release(Method *method) {
  if (method->profile)
    type_profile_free(method->profile);
}

// ---- Translating

static void enlist(Code *code) {
  code->next = atomic_exchange(&codes, code);
  atomic_fetch_add_explicit(&size_bytes, code->size_bytes, memory_order_relaxed);
}

// Makes `code` the method's current one, unless that is no longer `expected`. Takes it over either way.
static bool install(Code *code, Code *expected) {
  if (!atomic_compare_exchange_strong(&code->method->code, &expected, code)) {
    free(code);
    return false;
  }

  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, add_hooks);
  enlist(code);
  if (expected)
    compiler_retire(expected);
  if (options.print_translation || (options.print_compilation && code->generation >= GENERATION_OPTIMIZED))
    print(code);
  return true;
}

bool code_cache_get(Thread *t, Method *method, const Code **out) {
  while (!(*out = atomic_load_explicit(&method->code, memory_order_acquire))) {
    bool is_abstract = method->flags & ACC_ABSTRACT;
    linking_find_leaf(method);
    Code *code = options.optimize && options.compile_threshold == 0 && !is_abstract
                     ? translate(method, GENERATION_OPTIMIZED)
                     : NULL;
    if (!code && (is_abstract || !(code = translate(method, GENERATION_QUICK)))) {
      AUTO_FREE char *name = method_to_text(method);
      return is_abstract ? throw_new(t, JDK_ABSTRACT_METHOD_ERROR, "'%s'", name)
                         : throw_new(t, JDK_INTERNAL_ERROR,
                                     "'%s' needs over 65,535 registers or handlers, or has too many subroutines", name);
    }
    install(code, NULL);
  }
  return true;
}

const Code *code_cache_resumable(Method *method) {
  Code *code = translate_resumable(method);
  CHECK(code, "a method that was optimised has no quick translation");
  code->withdrawn = true;
  enlist(code);
  return code;
}

// A fused handler would run past the instruction without looking at its handler, so those before it are taken apart.
static void intercept(Code *code, uint32_t index, Handler *handler) {
  for (uint32_t i = index; i-- > 0 && index - i < MAX_FUSED;)
    if (!code->instructions[i].unlinked && code->instructions[i].handler != interpreter_crossing_handler())
      interpreter_set_handler(&code->instructions[i], interpreter_handler(&code->instructions[i]));
  interpreter_set_handler(&code->instructions[index], handler);
}

// The frames of withdrawn code cross to whatever code the method has by then.
void code_cache_optimize(Code *hot) {
  if (atomic_exchange(&hot->claimed, true) ||
      (options.max_code_bytes && code_cache_size_bytes() >= options.max_code_bytes))
    return;
  int64_t start_nanos = clock_monotonic_nanos();
  Code *better = translate(hot->method, hot->generation + 1U);
  code_cache_optimizing_nanos += clock_monotonic_nanos() - start_nanos;
  if ((better && install(better, hot->withdrawn ? NULL : hot)) || hot->withdrawn)
    for (const Crossing *c = hot->crossings; c < hot->crossings + hot->crossing_count; c++)
      intercept(hot, c->index, interpreter_crossing_handler());
}

// ---- Withdrawing

static void retire_method(Method **method, const Class *class, Method *obsolete) {
  if ((*method)->file == class->file && (*method)->bytecode)
    *method = &obsolete[*method - class->methods];
}

void code_cache_retire(const Class *class, Method *obsolete) {
  for (Code *code = codes; code; code = code->next) {
    retire_method(&code->method, class, obsolete);
    for (uint32_t i = 0; i < code->scope_count; i++)
      retire_method(&((Scope *)code->scopes)[i].method, class, obsolete);
  }
  for (Method *method = obsolete; method < obsolete + class->method_count; method++)
    if (method->profile)
      method->profile->method = method;
}

static void withdraw(Code *code) {
  code->withdrawn = true;
  atomic_compare_exchange_strong(&code->method->code, &(Code *){code}, NULL);
  compiler_hold();
  compiler_withdraw(code);
  compiler_continue();
  for (const Retreat *retreat = code->retreats; retreat < code->retreats + code->retreat_count; retreat++)
    intercept(code, retreat->index, interpreter_retreat_handler());
}

static bool is_under_way(const Thread *t, const Instruction *first, const Instruction *last) {
  for (const Thread *each = threads_first(); each; each = each->next)
    if (each != t && each->stack.top->code && each->stack.top->ip >= first && each->stack.top->ip <= last)
      return true;
  return false;
}

// Returns false if it has passed over a site that a thread is in the middle of.
static bool unlink_sites(const Thread *t) {
  bool is_complete = true;
  for (Code *code = codes; code; code = code->next)
    for (uint32_t i = 0; code->generation < GENERATION_OPTIMIZED && i < code->instruction_count; i++) {
      Instruction *appendix = &code->instructions[i], *call = appendix;
      if (appendix->operation != DO_CLASS_CONSTANT ||
          code->method->bytecode[code->positions[i].bci] != OP_INVOKEDYNAMIC)
        continue;
      while (!operation_is(call->operation, NEW_FRAME))
        call++;
      if (is_under_way(t, appendix, call)) {
        is_complete = false;
        continue;
      }
      appendix->unlinked = call->unlinked = true;
      intercept(code, i, interpreter_handler(appendix));
      intercept(code, (uint32_t)(call - code->instructions), interpreter_handler(call));
    }
  return is_complete;
}

// A straggler has stopped between two retreats, at a poll or an allocation. One that is throwing may look so.
static bool has_no_straggler(const Thread *t) {
  for (const Thread *each = threads_first(); each; each = each->next) {
    const Frame *top = each->stack.top;
    if (each != t && top->code && top->code->withdrawn && top->code->retreat_count > 0 && !instruction_pauses(top->ip))
      return false;
  }
  return true;
}

// The world is stopped before and after, and whenever `is_done` is asked. It gives up after a second or so.
static void let_run_until(Thread *t, bool is_done(const Thread *t)) {
  enum { MOST_ROUNDS = 10000, ROUND_MICROS = 100 };
  for (uint32_t round = 0; round < MOST_ROUNDS && !is_done(t); round++) {
    threads_resume(t);
    thread_enter_native(t);
    usleep(ROUND_MICROS);
    thread_leave_native(t);
    threads_stop(t);
  }
}

// A straggler is only a few instructions from a retreat or a pause. One that does not move is waiting to throw, and so
// comes to a handler next.
void code_cache_withdraw(Thread *t, bool is_stale(const Code *code)) {
  threads_stop(t);
  for (Code *code = codes; code; code = code->next)
    if (!code->withdrawn && is_stale(code))
      withdraw(code);
  let_run_until(t, has_no_straggler);
  threads_resume(t);
}

void code_cache_relink_sites(Thread *t) {
  threads_stop(t);
  let_run_until(t, unlink_sites);
  threads_resume(t);
}
