// A method is translated quickly at its first call, and again whenever a COUNT_DOWN in its code runs out. Optimised
// code assumes nothing that can stop being true: each guess stands behind a guard that falls back on an ordinary call.
// So replaced code may go on running for as long as it likes. It is only invited to leave, at its Crossings.
#include "vm/interpreter/code_cache.h"

#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/type_profile.h"
#include "vm/jdk/leaves.h"
#include "vm/runtime/class.h"
#include "vm/runtime/memory.h"
#include "vm/runtime/options.h"
#include "vm/runtime/thread.h"
#include "vm/runtime/throw.h"
#include "vm/translator/translate.h"

static _Atomic size_t size_bytes;

size_t code_cache_size_bytes(void) { return size_bytes; }

static void print(const Code *code) {
  flockfile(stdout);
  printf("translation %u of %s.%.*s: %u instructions\n", code->generation, code->method->holder->binary_name,
         SYMBOL_ARGS(method_name(code->method)), code->instruction_count);
  if (options.print_translation)
    code_print(code, stdout);
  fflush(stdout);
  funlockfile(stdout);
}

// Makes `code` the method's current one, unless that is no longer `expected`. Takes it over either way.
static bool install(Code *code, Code *expected) {
  if (!atomic_compare_exchange_strong(&code->method->code, &expected, code)) {
    free(code);
    return false;
  }
  code->older = __atomic_exchange_n(&code->method->profile->newest, code, __ATOMIC_RELAXED);
  atomic_fetch_add_explicit(&size_bytes, code->size_bytes, memory_order_relaxed);
  if (options.print_translation || (options.print_compilation && code->generation > 0))
    print(code);
  return true;
}

bool code_cache_get(Thread *t, Method *method, const Code **out) {
  while (!(*out = atomic_load_explicit(&method->code, memory_order_acquire))) {
    bool is_abstract = method->flags & ACC_ABSTRACT;
    if (!method->leaf)
      method->leaf = leaf_find(method);
    Code *code = options.optimize && options.compile_threshold == 0 && !is_abstract ? translate(method, 1) : NULL;
    if (!code && (is_abstract || !(code = translate(method, 0)))) {
      AUTO_FREE char *name = method_to_text(method);
      return is_abstract ? throw_new(t, JDK_ABSTRACT_METHOD_ERROR, "'%s'", name)
                         : throw_new(t, JDK_INTERNAL_ERROR,
                                     "'%s' needs over 65,535 registers or handlers, or has too many subroutines", name);
    }
    install(code, NULL);
  }
  return true;
}

static void set_handler(Instruction *instruction, Handler *handler) {
  __atomic_store_n(&instruction->handler, handler, __ATOMIC_RELEASE);
}

// A fused handler would run past a Crossing without looking at its handler, so those before it are taken apart.
static void open_crossings(Code *code) {
  for (const Crossing *c = code->crossings; c < code->crossings + code->crossing_count; c++)
    for (uint32_t i = c->index; i-- > 0 && c->index - i < MAX_FUSED;)
      if (!code->instructions[i].unlinked)
        set_handler(&code->instructions[i], interpreter_handler(&code->instructions[i]));
  for (const Crossing *c = code->crossings; c < code->crossings + code->crossing_count; c++)
    set_handler(&code->instructions[c->index], interpreter_crossing_handler());
}

void code_cache_optimize(Code *hot) {
  if (atomic_exchange(&hot->replaced, true))
    return;
  Code *better = translate(hot->method, hot->generation + 1);
  if (better && install(better, hot))
    open_crossings(hot);
}

static void free_code(Code *code) {
  atomic_fetch_sub_explicit(&size_bytes, code->size_bytes, memory_order_relaxed);
  free(code->reference_map);
  free(code);
}

// Makes the guards for unloading classes fail for good, since their ids will be given out again. What was inlined
// behind them is dead then. Returns whether there were any.
static bool forget_unloading_classes(Code *code) {
  bool found = false;
  for (Instruction *ip = code->instructions; ip < code->instructions + code->instruction_count; ip++)
    if (operation_is(ip->operation, HOLDS_CLASS) && ip->x && class_table[ip->x] && class_table[ip->x]->unloading) {
      ip->x = 0;
      found = true;
    }
  return found;
}

static void purge_translations(MethodProfile *profile) {
  for (Code **link = &profile->newest, *code; (code = *link);) {
    // Such code is dropped, and the method warms up afresh with the classes that are left.
    if (code->generation > 0 && forget_unloading_classes(code) && profile->method->code == code) {
      profile->method->code = NULL;
      code->replaced = true;
    }
    if (code->on_stack || profile->method->code == code) {
      code->on_stack = false;
      link = &code->older;
    } else {
      *link = code->older;
      free_code(code);
    }
  }
}

void code_cache_purge(void) {
  for (const Thread *each = threads_first(); each; each = each->next)
    for (const Frame *frame = each->stack.top; frame != each->stack.base; frame--)
      if (frame->code)
        ((Code *)frame->code)->on_stack = true;
  for (MethodProfile *profile = type_profile_first(); profile; profile = profile->next)
    if (!profile->method->holder->unloading) {
      type_profile_purge(profile);
      purge_translations(profile);
    }
}

void code_cache_release(Method *method) {
  if (!method->profile)
    return;
  for (Code *code = method->profile->newest, *older; code; code = older) {
    older = code->older;
    free_code(code);
  }
  type_profile_free(method->profile);
}
