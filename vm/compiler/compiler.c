// Decides what to compile, and keeps the results.
//
// Optimised code has an ENTER at its start and at each loop, which counts down. When one runs out it is queued for the
// compiler's thread, and from then on it leads into machine code. A guess that fails often is noted, and the code is
// compiled again without it. The thread never touches the heap, and so collections go on without it. It is held only
// while code or classes change under it.
#include "gc/base/lock.h"
#include "vm/base/clock.h"
#include "vm/base/options.h"
#include "vm/compiler/generator.h"
#include "vm/interpreter/code_cache.h"
#include "vm/runtime/upcalls.h"

#include <signal.h>
#include <sys/param.h>
#include <sys/prctl.h>

enum {
  PATIENCE = 200,          // How often an ENTER runs between looks at the queue.
  TOLERATED_FAILURES = 24, // Of the guesses of one compilation.
  GUESSING_ATTEMPTS = 3,   // After these, branches that were never taken are compiled too.
  EAGER_ATTEMPTS = 8,      // After these, the code is interpreted for ever longer before it is compiled again.
  THREAD_STACK_BYTES = 4 << 20,
};

// One ENTER that has run out.
typedef struct Entry {
  struct Compiled *compiled;
  struct Entry *next, *next_queued;
  MachineCode *_Atomic current;
  uint32_t index, attempts;
  _Atomic uint32_t urgency; // How often it has asked while it was queued.
  _Atomic bool queued;
  bool refused;
} Entry;

// What the compiler keeps for a Code.
typedef struct Compiled {
  Code *code;
  Entry *_Atomic entries;
  MachineCode *machine_codes; // Those that have been replaced may still run.
  uint8_t exited[];
} Compiled;

static struct {
  Lock lock;
  pthread_cond_t has_work, is_idle;
  Entry *queue;
  _Atomic uint32_t holds;
  bool has_thread, is_working;
} compiler = {LOCK_OF_RANK(COMPILER), PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0, false, false};

static _Atomic size_t size_bytes;
uint32_t compiler_withdrawals;

size_t compiler_size_bytes(void) { return size_bytes; }

bool compiler_is_on(void) {
#ifdef __SANITIZE_THREAD__
  return false; // It would not see what machine code does.
#endif
  static _Atomic int supported = -1; // Asking the processor is slow in a virtual machine.
  if (options.use_compiler && supported < 0)
    supported = target_is_supported();
  return options.use_compiler && supported;
}

static void restart_count(const Entry *entry, int64_t count) {
  Instruction *enter = &entry->compiled->code->instructions[entry->index];
  __atomic_store_n(&enter->x, (int32_t)MIN(count, INT32_MAX), __ATOMIC_RELAXED);
}

static void set_method_entry(Method *method, const void *start) {
  __atomic_store_n(&method->entry, (void (*)(void))start, __ATOMIC_RELEASE);
}

// ---- Compiling

static MachineCode *compile(Entry *entry) {
  const Code *code = entry->compiled->code;
  int64_t start_nanos = clock_monotonic_nanos();
  Graph g = {.code = code, .exited = entry->compiled->exited};
  bool takes_arguments = entry->index == 0 && code->method->argument_slots <= MAX_MACHINE_ARGUMENTS;
  MachineCode *machine = NULL;
  if (graph_build(&g, entry->index, takes_arguments, entry->attempts < GUESSING_ATTEMPTS)) {
    graph_order(&g);
    graph_simplify(&g);
    graph_remove_allocations(&g);
    graph_hoist(&g);
#ifndef NDEBUG
    graph_check(&g);
#endif
    machine = generate(&g);
  }
  bump_free(&g.memory);
  if (!machine)
    return NULL;
  machine->wide_parameters = g.wide_parameters;
  machine->takes_arguments = takes_arguments;
  machine->entry = entry;
  int64_t nanos = clock_monotonic_nanos() - start_nanos;
  code_cache_optimizing_nanos += nanos;
  machine_code_print(machine, entry->index, nanos);
  return machine;
}

// The caller has the lock, which is let go meanwhile.
static void compile_and_install(Entry *entry) {
  Compiled *compiled = entry->compiled;
  Code *code = compiled->code;
  lock_release(&compiler.lock);
  bool has_room = !options.max_code_bytes || size_bytes < options.max_code_bytes;
  MachineCode *machine = has_room && !code->withdrawn ? compile(entry) : NULL;
  lock_take(&compiler.lock);
  entry->attempts++;
  entry->queued = false;
  entry->refused = !machine;
  if (!machine)
    return;
  machine->next = compiled->machine_codes;
  compiled->machine_codes = machine;
  entry->current = machine;
  size_bytes += machine->size_bytes + machine->table_bytes;
  if (machine->takes_arguments && code->method->code == code)
    set_method_entry(code->method, machine->start);
  restart_count(entry, 0);
}

static Entry *take_most_urgent(void) {
  Entry **best = &compiler.queue;
  for (Entry **link = best; *link; link = &(*link)->next_queued)
    best = (*link)->urgency >= (*best)->urgency ? link : best;
  Entry *entry = *best;
  *best = entry->next_queued;
  return entry;
}

static void *run_compiler(void *unused) {
  prctl(PR_SET_NAME, "Compiler");
  lock_take(&compiler.lock);
  for (;;) {
    while (!compiler.queue || compiler.holds > 0)
      pthread_cond_wait(&compiler.has_work, &compiler.lock.mutex);
    compiler.is_working = true;
    compile_and_install(take_most_urgent());
    compiler.is_working = false;
    pthread_cond_broadcast(&compiler.is_idle);
  }
  return unused;
}

static bool start_thread(void) {
  pthread_attr_t attributes;
  sigset_t blocked;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setsigmask_np(&attributes, &blocked);
  bool started = pthread_create(&(pthread_t){0}, &attributes, run_compiler, NULL) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

// A stress seed must replay, so under one each thread compiles for itself.
static void request(Entry *entry) {
  lock_take(&compiler.lock);
  if (!entry->queued && !entry->refused) {
    entry->queued = true;
    if (options.background_compilation && !options.stress_seed &&
        (compiler.has_thread || (compiler.has_thread = start_thread()))) {
      entry->next_queued = compiler.queue;
      compiler.queue = entry;
      pthread_cond_signal(&compiler.has_work);
    } else {
      compile_and_install(entry);
    }
  }
  lock_release(&compiler.lock);
}

// ---- For running code

static Entry *find_entry(const Code *code, uint32_t index) {
  const Compiled *compiled = __atomic_load_n(&code->compiled, __ATOMIC_ACQUIRE);
  Entry *entry = compiled ? compiled->entries : NULL;
  while (entry && entry->index != index)
    entry = entry->next;
  return entry;
}

static Entry *add_entry(Code *code, uint32_t index) {
  lock_take(&compiler.lock);
  if (!code->compiled) {
    Compiled *compiled = memory_allocate(1, sizeof *compiled + code->instruction_count);
    compiled->code = code;
    __atomic_store_n(&code->compiled, compiled, __ATOMIC_RELEASE);
  }
  Entry *entry = find_entry(code, index);
  if (!entry) {
    entry = memory_allocate(1, sizeof *entry);
    *entry = (Entry){.compiled = code->compiled, .next = code->compiled->entries, .index = index};
    code->compiled->entries = entry;
  }
  lock_release(&compiler.lock);
  return entry;
}

const MachineCode *compiler_find(const Frame *frame) {
  uint32_t index = (uint32_t)(frame->ip - frame->code->instructions);
  Entry *entry = find_entry(frame->code, index);
  if (LIKELY(entry && entry->current))
    return entry->current;
  entry = entry ? entry : add_entry((Code *)frame->code, index);
  restart_count(entry, entry->refused ? INT32_MAX : PATIENCE);
  entry->urgency++;
  if (!entry->queued && !(compiler.holds > 0 && options.background_compilation))
    request(entry);
  return entry->current;
}

// The caller has the lock.
static void close_entry(Entry *entry, int64_t count) {
  Method *method = entry->compiled->code->method;
  if (entry->current && (const void *)method->entry == entry->current->start)
    set_method_entry(method, compiler_bridge);
  entry->current = NULL;
  restart_count(entry, count);
}

void compiler_note_failed_guess(MachineCode *machine, uint32_t index) {
  Entry *entry = machine->entry;
  __atomic_store_n(&entry->compiled->exited[index], true, __ATOMIC_RELAXED);
  if (entry->current != machine || ++machine->failed_guesses != TOLERATED_FAILURES)
    return;
  if (entry->attempts < EAGER_ATTEMPTS) {
    request(entry);
    return;
  }
  lock_take(&compiler.lock);
  close_entry(entry, (int64_t)PATIENCE << MIN(entry->attempts, 32) >> EAGER_ATTEMPTS);
  lock_release(&compiler.lock);
}

// ---- When code changes

void compiler_hold(void) {
  lock_take(&compiler.lock);
  compiler.holds++;
  while (compiler.is_working)
    pthread_cond_wait(&compiler.is_idle, &compiler.lock.mutex);
  lock_release(&compiler.lock);
}

void compiler_continue(void) {
  lock_take(&compiler.lock);
  compiler.holds--;
  pthread_cond_signal(&compiler.has_work);
  lock_release(&compiler.lock);
}

void compiler_retire(const Code *code) {
  if (!__atomic_load_n(&code->compiled, __ATOMIC_ACQUIRE))
    return;
  lock_take(&compiler.lock);
  const MachineCode *entered = code_space_find((uintptr_t)code->method->entry);
  if (entered && entered->code == code)
    set_method_entry(code->method, compiler_bridge);
  lock_release(&compiler.lock);
}

void compiler_withdraw(const Code *code) {
  if (!code->compiled)
    return;
  lock_take(&compiler.lock);
  compiler_withdrawals++;
  for (MachineCode *machine = code->compiled->machine_codes; machine; machine = machine->next)
    machine->withdrawn = true;
  for (Entry *entry = code->compiled->entries; entry; entry = entry->next)
    close_entry(entry, PATIENCE);
  lock_release(&compiler.lock);
}

void compiler_release(Code *code) {
  Compiled *compiled = code->compiled;
  if (!compiled)
    return;
  compiler_retire(code);
  lock_take(&compiler.lock);
  for (Entry **link = &compiler.queue; *link;)
    if ((*link)->compiled == compiled)
      *link = (*link)->next_queued;
    else
      link = &(*link)->next_queued;
  lock_release(&compiler.lock);
  for (MachineCode *machine = compiled->machine_codes, *next; machine; machine = next) {
    next = machine->next;
    size_bytes -= machine->size_bytes + machine->table_bytes;
    code_space_free(machine);
    free(machine);
  }
  for (Entry *entry = compiled->entries, *next; entry; entry = next) {
    next = entry->next;
    free(entry);
  }
  free(compiled);
}
