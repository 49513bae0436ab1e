// The books of what a program has outside the heap: blocks of native memory, file descriptors, threads, classes and
// class loaders, each with the line that acquired it. Any thread may call these, and none reaches a safepoint.
#pragma once

#include "gc/base/list.h"
#include "profiler/leaks/history.h"
#include "profiler/leaks/origins.h"

#include <stdatomic.h>

// All that one line acquires of one kind. Sizes are bytes of native memory, and otherwise counts.
typedef struct Account {
  struct Account *next;
  HolderKind kind;
  bool of_buffers; // Native memory that belongs to direct or mapped buffers, and so is measured with the heap.
  uint64_t key;
  const RecordedStackTrace *stack; // Of the latest. NULL if no Java code acquired them, or none was seen to.
  uint64_t size, peak_size;
  uint64_t acquisitions, acquired_size;
  uint64_t cleaned_size; // What was released only by a cleaner or a finalizer.
} Account;

// A block is known by its address and a descriptor by its number. For the other kinds it is the address of the slot
// that holds their object.
typedef struct Resource {
  struct Resource *next;
  uintptr_t id;
  Account *account;
  uint32_t index; // Among all.
  Sample sample;
  bool is_abandoned; // During a search: only a cleaner knows of it.
} Resource;

void ledger_open(const StackReader *reader);
void ledger_close(void);

extern atomic_bool ledger_opened;
static inline bool ledger_is_open(void) { return atomic_load_explicit(&ledger_opened, memory_order_relaxed); }

// Every block is entered as long as that is cheap, and beyond that a random few. This gives the bytes that a block is
// to stand for, or 0 if it is not to be entered.
uint64_t ledger_weigh(uint64_t size_bytes);

// Enters one, in place of any with its id. `self` is the caller's running mutator, or NULL if it has none.
void ledger_acquire(GcMutator *self, HolderKind kind, uintptr_t id, uint64_t size, uint64_t weight);

// Quick for one that is not in the books.
void ledger_release(HolderKind kind, uintptr_t id);
bool ledger_has(HolderKind kind, uintptr_t id);

// Makes the descriptors in the books those that are open, for any that came or went unseen.
void ledger_audit_descriptors(void);

// As `origins_forget_code`.
void ledger_forget_code(void);

// For a search, which has the books to itself from the first of these to the last.

typedef struct {
  Account *accounts;
  History history; // Of the accounts' sizes, by their keys.
  LIST_OF(Resource *) all;
} Books;

Books *ledger_borrow(Moment now);
Resource *ledger_find(HolderKind kind, uintptr_t id);
void ledger_return(void);
