// Helpers are started when first wanted, and between tasks they run errands or sleep. Nobody waits for one to wake: a
// helper that comes late finds the task closed.
//
// Each worker's stack is private, so pushing and popping cost nothing extra. A worker that runs dry raises a flag, and
// the next one to finish a step moves half of its stack to a common pool. The work is done when the pool is
// empty and no worker is busy.
#include "gc/workers.h"

#include "gc/base/lock.h"
#include "gc/gc.h"
#include "gc/layout.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

enum { STEPS_ALONE = 32, SPINS = 1000, YIELDS = 200, NAP_NANOS = 50000, HELPER_STACK_BYTES = 256 * GC_KB };

GcWorker gc_workers[GC_MAX_WORKERS];

typedef struct {
  Lock lock;
  pthread_cond_t opened;
  void (*task)(GcWorker *worker); // NULL once it is closed.
  uint64_t task_number;
  GcErrand *errand; // NULL if there is none, or a helper is at it.
  pthread_t threads[GC_MAX_WORKERS];
  uint32_t helpers, joined, peak;
  int avoided_processor;
  _Atomic uint32_t at_work;
} Team;

#define NO_TEAM \
  { .lock = LOCK_OF_RANK(GC_WORKERS), .opened = PTHREAD_COND_INITIALIZER, .avoided_processor = -1 }
static Team team = NO_TEAM;

static struct {
  _Alignas(GC_CACHE_LINE_BYTES) _Atomic bool wanted; // Somebody waits, and the pool is empty.
  _Atomic uint32_t busy;
  _Atomic bool locked; // A spin lock: sleeping would cost more than any holder takes.
  GcStack items;
  GcStep *step;
} pool;

void gc_back_off(uint32_t tries) {
  if (tries >= SPINS + YIELDS)
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOS}, NULL);
  else if (tries >= SPINS)
    sched_yield();
}

static void run_errand(void) {
  GcErrand *errand = team.errand;
  team.errand = NULL;
  lock_release(&team.lock);
  bool unfinished = errand();
  lock_take(&team.lock);
  if (unfinished)
    team.errand = errand;
}

static void *help(void *worker) {
  pthread_setname_np(pthread_self(), "GC Thread");
  lock_take(&team.lock);
  for (uint64_t done = 0;;) {
    while (team.task == NULL || team.task_number == done) {
      if (team.errand != NULL)
        run_errand();
      else
        pthread_cond_wait(&team.opened, &team.lock.mutex);
    }
    void (*task)(GcWorker *) = team.task;
    done = team.task_number;
    team.joined++;
    team.at_work++;
    lock_release(&team.lock);
    task(worker);
    team.at_work--;
    lock_take(&team.lock);
  }
  return NULL;
}

void gc_workers_forget(void) { team = (Team)NO_TEAM; }

// If the system has no threads to spare, the collection does without.
static void start_helpers(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, HELPER_STACK_BYTES);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  sigset_t all;
  sigfillset(&all);
  pthread_attr_setsigmask_np(&attributes, &all);
  for (; team.helpers + 1 < gc_config()->workers; team.helpers++) {
    GcWorker *worker = &gc_workers[team.helpers + 1];
    worker->index = team.helpers + 1;
    if (pthread_create(&team.threads[team.helpers], &attributes, help, worker) != 0)
      break;
  }
  pthread_attr_destroy(&attributes);
}

// The scheduler likes to wake a thread on the processor of its waker, where a helper would wait out the collection.
static void keep_helpers_off_this_processor(void) {
  int processor = sched_getcpu();
  cpu_set_t others;
  if (processor < 0 || processor == team.avoided_processor || sched_getaffinity(0, sizeof others, &others) != 0)
    return;
  team.avoided_processor = processor;
  CPU_CLR(processor, &others);
  for (uint32_t i = 0; i < team.helpers && CPU_COUNT(&others) > 0; i++)
    pthread_setaffinity_np(team.threads[i], sizeof others, &others);
}

static void prepare_helpers(void) {
  if (team.helpers + 1 < gc_config()->workers)
    start_helpers();
  keep_helpers_off_this_processor();
}

void gc_workers_send(GcErrand *errand) {
  prepare_helpers();
  lock_take(&team.lock);
  team.errand = errand;
  lock_release(&team.lock);
  pthread_cond_signal(&team.opened);
}

void gc_workers_run(void (*task)(GcWorker *worker)) {
  prepare_helpers();
  lock_take(&team.lock);
  team.task = task;
  team.task_number++;
  team.joined = 0;
  lock_release(&team.lock);
  pthread_cond_broadcast(&team.opened);

  task(&gc_workers[0]);

  lock_take(&team.lock);
  team.task = NULL;
  team.peak = (uint32_t)gc_max(team.peak, team.joined);
  lock_release(&team.lock);
  for (uint32_t tries = 0; team.at_work > 0; tries++)
    gc_back_off(tries);
}

uint32_t gc_workers_take_peak(void) {
  uint32_t peak = team.peak + 1;
  team.peak = 0;
  return peak;
}

static void lock_pool(void) {
  for (uint32_t tries = 0; atomic_exchange_explicit(&pool.locked, true, memory_order_acquire); tries++)
    gc_back_off(tries);
}

static void unlock_pool(void) { atomic_store_explicit(&pool.locked, false, memory_order_release); }

// Gives every other item, not the bottom half: in a tree each item is worth as much as all those above it.
static void give_half(GcStack *work) {
  size_t count = gc_stack_count(work);
  work->top = work->base;
  lock_pool();
  for (size_t i = 0; i < count; i++)
    gc_stack_push(i % 2 == 0 ? &pool.items : work, work->base[i]);
  pool.wanted = false;
  unlock_pool();
}

// Waits for items from the pool. Returns false when there will be none.
static bool take_work(GcStack *work) {
  for (uint32_t tries = 0;;) {
    lock_pool();
    bool found = !gc_stack_is_empty(&pool.items);
    if (found) {
      GcStack empty = *work;
      *work = pool.items;
      pool.items = empty;
      pool.busy++;
    } else {
      pool.wanted = true;
    }
    bool finished = pool.busy == 0;
    unlock_pool();
    if (found || finished)
      return found;
    while (pool.wanted && pool.busy > 0)
      gc_back_off(tries++);
  }
}

// It stays true until the caller gives work away, which it cannot while it follows a list.
static bool is_alone(void) {
  lock_pool();
  bool alone = pool.busy == 1 && gc_stack_is_empty(&pool.items);
  unlock_pool();
  return alone;
}

static void drain_together(GcWorker *worker) {
  for (bool has_work = worker->index == 0; has_work || take_work(&worker->work); has_work = false) {
    while (!gc_stack_is_empty(&worker->work)) {
      bool wanted = atomic_load_explicit(&pool.wanted, memory_order_relaxed);
      bool gives = wanted && gc_stack_count(&worker->work) > 1;
      if (gives)
        give_half(&worker->work);
      pool.step(worker, gives || !wanted || !is_alone());
    }
    pool.busy--;
  }
  gc_stack_reset(&worker->work);
}

void gc_workers_drain(GcStep *step) {
  GcWorker *self = &gc_workers[0];
  size_t steps_alone = gc_config()->workers > 1 ? STEPS_ALONE : SIZE_MAX;
  for (size_t steps = 0; !gc_stack_is_empty(&self->work); steps++) {
    if (steps >= steps_alone && gc_stack_count(&self->work) > 1) {
      pool.step = step;
      pool.busy = 1;
      pool.wanted = false;
      gc_workers_run(drain_together);
      gc_stack_reset(&pool.items);
      return;
    }
    step(self, false);
  }
  gc_stack_reset(&self->work);
}

GcSlice gc_take_slice(GcStack *work, uint64_t item) {
  GcRef array = (GcRef)(item >> 32);
  size_t length = (size_t)gc_array_length(array);
  uint32_t level = ((uint32_t)item >> 1) % (1 << GC_SLICE_LEVEL_BITS);
  size_t first = (uint32_t)item >> (1 + GC_SLICE_LEVEL_BITS);
  while (level-- > 0) {
    size_t middle = first + ((size_t)1 << level);
    if (middle * GC_SLICE_LENGTH < length)
      gc_stack_push(work, gc_slices(array, middle, level));
  }
  GcRef *elements = gc_array_elements(array);
  return (GcSlice){array, first != 0 ? elements + first * GC_SLICE_LENGTH : gc_first_element(array),
                   elements + gc_min((first + 1) * GC_SLICE_LENGTH, length)};
}
