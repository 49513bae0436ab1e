// Resources are in a table of chains with a fixed number of heads, so that a release can see without the lock that its
// chain is empty, as nearly all are.
//
// The accounts' sizes are known at all times, so their checkpoints need no pause: one is made just before a change,
// whenever the clock has moved on far enough. Each acquisition moves the clock too, since a program that leaks outside
// the heap need not allocate in it.
#include "profiler/leaks/ledger.h"

#include "gc/base/lock.h"
#include "gc/memory.h"
#include "profiler/leaks/sampler.h"

#include <dirent.h>
#include <fcntl.h>

enum {
  HEAD_BITS = 16,
  LONGEST_TICK_BYTES = 64 << 10, // One huge block must not make all that went before it look like start-up.
  HANDLE_TICK_BYTES = 4 << 10,
  CHECKPOINT_SHARE = 32,
  SPARE_ENTRIES = 20000,   // So many blocks may be entered at once,
  NANOS_PER_ENTRY = 50000, // and then one in this time, which is some fifty times what it takes.
  MOST_BLOCKS = 1 << 15,   // A block stands for at least this part of all bytes, which bounds the books.
  FIRST_INTERVAL_BYTES = 512,
  LAST_INTERVAL_BYTES = 32 << 10,
};

atomic_bool ledger_opened;

static Lock lock = LOCK_OF_RANK(LEAK_LEDGER);
static Resource *_Atomic heads[1 << HEAD_BITS];
static Books books;
static Bump resource_memory;
static Resource *spare; // Struck ones, for use again.
static Table accounts_by_key;
static Origins origins;
static uint64_t native_bytes, checkpoint_at;
static int64_t paid_until_nanos;
static uint64_t paced_interval_bytes;
static _Atomic uint64_t interval_bytes;

// A signal's handler may close a file on a thread that is in here.
static _Thread_local bool is_inside;

static bool enter(void) {
  if (is_inside)
    return false;
  is_inside = true;
  lock_take(&lock);
  return true;
}

static void leave(void) {
  lock_release(&lock);
  is_inside = false;
}

static Resource *_Atomic *head_of(uintptr_t id) { return &heads[hash_index(id, HEAD_BITS)]; }

Resource *ledger_find(HolderKind kind, uintptr_t id) {
  Resource *resource = atomic_load_explicit(head_of(id), memory_order_relaxed);
  while (resource && (resource->id != id || resource->account->kind != kind))
    resource = resource->next;
  return resource;
}

static void add_checkpoint(Moment now) {
  Checkpoint *checkpoint = history_add(&books.history, now);
  for (const Account *account = books.accounts; account; account = account->next)
    if (account->size > 0)
      checkpoint_add(checkpoint, account->key, (Reading){.size = account->size});
  checkpoint_at = now.at;
}

static bool is_checkpoint_due(uint64_t now_at) {
  return now_at > checkpoint_at + checkpoint_at / CHECKPOINT_SHARE + LONGEST_TICK_BYTES;
}

static Moment tick(uint64_t bytes, bool in_user_code, bool is_buffer) {
  Moment now = sampler_advance(bytes, in_user_code, is_buffer);
  if (is_checkpoint_due(now.at))
    add_checkpoint(now);
  return now;
}

static void strike(Resource *resource, bool cleaned) {
  Account *account = resource->account;
  uint64_t weight = resource->sample.weight_bytes;
  account->size -= weight;
  account->cleaned_size += cleaned ? weight : 0;
  native_bytes -= account->kind == HOLDER_NATIVE ? weight : 0;
  Resource *before = *head_of(resource->id);
  while (before != resource && before->next != resource)
    before = before->next;
  if (before == resource)
    atomic_store_explicit(head_of(resource->id), resource->next, memory_order_relaxed);
  else
    before->next = resource->next;
  (books.all.items[resource->index] = books.all.items[--books.all.count])->index = resource->index;
  resource->next = spare;
  spare = resource;
}

static bool is_cleaning_thread(void) {
  static _Thread_local enum { UNKNOWN, NO, YES } known;
  char name[16];
  if (known == UNKNOWN)
    known = pthread_getname_np(pthread_self(), name, sizeof name) == 0 && java_is_cleaning_thread(name) ? YES : NO;
  return known == YES;
}

void ledger_release(HolderKind kind, uintptr_t id) {
  if (!atomic_load_explicit(head_of(id), memory_order_relaxed) || !enter())
    return;
  Resource *resource = ledger_find(kind, id);
  if (resource) {
    if (is_checkpoint_due(sampler_clock()))
      tick(0, false, false);
    strike(resource, is_cleaning_thread());
  }
  leave();
}

bool ledger_has(HolderKind kind, uintptr_t id) {
  if (!enter())
    return true;
  bool found = ledger_find(kind, id);
  leave();
  return found;
}

static void shrink(void) {
  Origins shrunk = {0};
  for (size_t i = 0; i < books.all.count; i++)
    origins_move(&shrunk, &books.all.items[i]->sample);
  table_clear(&accounts_by_key);
  for (Account **link = &books.accounts, *account; (account = *link);) {
    if (account->size == 0 && account->cleaned_size == 0) {
      *link = account->next;
      free(account);
      continue;
    }
    account->stack = EVENTS_KEEP(&shrunk.pool, StackTrace, account->stack);
    table_put(&accounts_by_key, account->key, account);
    link = &account->next;
  }
  origins_replace(&origins, &shrunk);
}

static Account *account_of(HolderKind kind, const Origin *origin) {
  bool of_buffers = kind == HOLDER_NATIVE && origin->makes_buffer;
  uint64_t key = hash_mix(0, origin->site_hash) + 2 * (kind + 1) + of_buffers;
  Account *account = table_get(&accounts_by_key, key);
  if (!account) {
    account = memory_allocate(1, sizeof *account);
    *account = (Account){books.accounts, kind, of_buffers, .key = key};
    table_put(&accounts_by_key, key, books.accounts = account);
  }
  account->stack = origin->stack;
  return account;
}

// Enters fewer blocks while they come faster than they can be paid for, and more again when they do not.
static void pace(int64_t now_nanos) {
  const int64_t spare_nanos = (int64_t)SPARE_ENTRIES * NANOS_PER_ENTRY;
  paid_until_nanos += NANOS_PER_ENTRY;
  if (paid_until_nanos < now_nanos) {
    paced_interval_bytes /= 2;
    paid_until_nanos = now_nanos;
  } else if (paid_until_nanos > now_nanos + spare_nanos) {
    paced_interval_bytes = paced_interval_bytes < LAST_INTERVAL_BYTES / 2
                               ? 2 * paced_interval_bytes + FIRST_INTERVAL_BYTES
                               : LAST_INTERVAL_BYTES;
    paid_until_nanos -= spare_nanos / 16;
  }
  uint64_t least = books.all.count > MOST_BLOCKS ? native_bytes / MOST_BLOCKS : 0;
  interval_bytes = gc_max(paced_interval_bytes, least);
}

uint64_t ledger_weigh(uint64_t size_bytes) {
  static _Thread_local uint64_t random;
  uint64_t interval = atomic_load_explicit(&interval_bytes, memory_order_relaxed);
  if (size_bytes >= interval)
    return size_bytes;
  random = (random ? random : (uintptr_t)&random) * 6364136223846793005 + 1442695040888963407;
  return (random >> 32) * interval >> 32 < size_bytes ? interval : 0;
}

static void add(GcMutator *self, HolderKind kind, uintptr_t id, uint64_t size, uint64_t weight) {
  static const Origin unknown;
  Resource *resource = ledger_find(kind, id);
  if (resource)
    strike(resource, false);
  if (origins_should_shrink(&origins))
    shrink();
  const Origin *origin = self ? origins_here(&origins, self, 0) : &unknown;
  Account *account = account_of(kind, origin);
  uint64_t tick_bytes = kind == HOLDER_NATIVE ? gc_min(weight, LONGEST_TICK_BYTES) : HANDLE_TICK_BYTES;
  Moment now = tick(tick_bytes, origin->in_user_code, account->of_buffers);
  account->size += weight;
  account->peak_size = gc_max(account->peak_size, account->size);
  account->acquisitions++;
  account->acquired_size += weight;
  resource = spare ? spare : bump_allocate(&resource_memory, sizeof *resource);
  spare = resource->next;
  *resource = (Resource){*head_of(id), id, account, books.all.count,
                         .sample = {.size_bytes = size, .weight_bytes = weight, .born = now, .stack = origin->stack}};
  atomic_store_explicit(head_of(id), resource, memory_order_relaxed);
  LIST_ADD(&books.all, resource);
  if (kind == HOLDER_NATIVE) {
    native_bytes += weight;
    pace(now.nanos);
  }
}

void ledger_acquire(GcMutator *self, HolderKind kind, uintptr_t id, uint64_t size, uint64_t weight) {
  if (!enter())
    return;
  if (ledger_is_open())
    add(self, kind, id, size, weight);
  leave();
}

void ledger_audit_descriptors(void) {
  if (!ledger_is_open() || !enter())
    return;
  uint64_t open_count = 0, entered = 0;
  DIR *folder = opendir("/proc/self/fd");
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    long number = strtol(entry->d_name, NULL, 10);
    if (entry->d_name[0] == '.' || number == dirfd(folder))
      continue;
    open_count++;
    if (!ledger_find(HOLDER_DESCRIPTORS, number))
      add(NULL, HOLDER_DESCRIPTORS, number, 1, 1);
  }
  for (const Account *account = books.accounts; account; account = account->next)
    entered += account->kind == HOLDER_DESCRIPTORS ? account->size : 0;
  if (folder) // Otherwise the process has no descriptor to spare.
    closedir(folder);
  for (size_t i = folder && entered > open_count ? books.all.count : 0; i-- > 0;)
    if (books.all.items[i]->account->kind == HOLDER_DESCRIPTORS && fcntl((int)books.all.items[i]->id, F_GETFD) < 0)
      strike(books.all.items[i], false);
  leave();
}

void ledger_forget_code(void) {
  if (!enter())
    return;
  origins_forget_code(&origins);
  leave();
}

Books *ledger_borrow(Moment now) {
  if (!ledger_is_open() || !enter())
    return NULL;
  add_checkpoint(now.at > checkpoint_at ? now : (Moment){checkpoint_at, now.nanos});
  return &books;
}

void ledger_return(void) { leave(); }

void ledger_open(const StackReader *reader) {
  if (!enter())
    return;
  origins.reader = reader;
  ledger_opened = true;
  leave();
  ledger_audit_descriptors();
}

void ledger_close(void) {
  if (!enter())
    return;
  ledger_opened = false;
  while (books.all.count > 0)
    strike(books.all.items[0], false);
  bump_free(&resource_memory);
  spare = NULL;
  for (Account *next; books.accounts; books.accounts = next) {
    next = books.accounts->next;
    free(books.accounts);
  }
  table_clear(&accounts_by_key);
  history_free(&books.history);
  origins_free(&origins);
  interval_bytes = checkpoint_at = paced_interval_bytes = 0;
  leave();
}
