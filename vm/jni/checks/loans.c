// Native code gets a copy in pages of its own, which ends at pages that it cannot touch. On release the elements move
// back and the copy's pages are poisoned the same way, so that a late or a wild access faults at the very instruction.
// The few bytes between the copy and its pages' ends hold a pattern, which is checked on release, and when a native
// method of the borrowing thread returns: the release may never come.
//
// A pinned array may be written by Java code and other threads meanwhile, so a second copy tells who changed each byte.
//
// The JDK's own methods get the real memory: they are not the user's to mend, and they pin large arrays very often.
#include "vm/jni/checks/loans.h"

#include "vm/runtime/heap/object.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
  PATTERN = 0xFB,
  ALIGNMENT_BYTES = 16,
  LEAST_FRONT_BYTES = 64,
  GUARD_BYTES = 64 << 10, // An index may be wrong by a whole row of an image. No page is larger.
  BLOCK_BYTES = 256,
  POISONED_LOANS = 4096,
  MOST_OPEN_LOANS = 4096, // A process has only so many mappings. More are lent unguarded.
  LARGE_BYTES = 256 << 10,
};

// A library that works through a large array in small pieces would never end, so only so much of those is copied.
static size_t large_allowance_bytes = (size_t)1 << 30;

typedef struct {
  uint8_t *pages, *copy, *guard; // The guard comes last.
  uint8_t *real, *agreed;
  size_t size_bytes;
  const char *lender;
  const Thread *borrower;
  Handle array;   // Weak. Whose elements they are.
  uint32_t count; // Pins nest.
  bool is_pin;
} Loan;

static LIST_OF(Loan) open_loans;
static Loan poisoned[POISONED_LOANS];
static size_t poisoned_count, unguarded_count;

static size_t mapped_bytes(const Loan *loan) { return (size_t)(loan->guard - loan->pages) + GUARD_BYTES; }

static bool holds(const Loan *loan, const void *address) {
  return loan->pages && (uintptr_t)address - (uintptr_t)loan->pages < mapped_bytes(loan);
}

static Loan *find(Loan *loans, size_t count, const void *address) {
  while (count-- > 0)
    if (holds(&loans[count], address))
      return &loans[count];
  return NULL;
}

static const Loan *find_poisoned(const void *address) {
  return find(poisoned, MIN(poisoned_count, POISONED_LOANS), address);
}

static void reconcile(const Loan *loan) {
  for (size_t first = 0; first < loan->size_bytes; first += BLOCK_BYTES) {
    size_t count = MIN(BLOCK_BYTES, loan->size_bytes - first);
    uint8_t *copy = loan->copy + first, *real = loan->real + first, *agreed = loan->agreed + first;
    if (memcmp(copy, agreed, count) == 0 && memcmp(real, agreed, count) == 0)
      continue;
    for (size_t i = 0; i < count; i++) {
      if (copy[i] != agreed[i])
        real[i] = agreed[i] = copy[i];
      else if (real[i] != agreed[i])
        copy[i] = agreed[i] = real[i];
    }
  }
}

static GcRef array_of(jobject object) {
  bool is_string = jni_ref(object) != GC_NULL && gc_type(gc_type_id(jni_ref(object)))->kind == GC_KIND_INSTANCE;
  return is_string ? field_get_reference(jni_handle(object), JDK_STRING_VALUE) : jni_ref(object);
}

static Loan *lend(jobject object, const void *real, size_t size_bytes, const char *lender) {
  for (uint32_t i = 0; i < open_loans.count; i++) {
    if (open_loans.items[i].real == real) {
      reconcile(&open_loans.items[i]);
      return &open_loans.items[i];
    }
  }
  size_t charged_bytes = size_bytes >= LARGE_BYTES ? size_bytes : 0, page_bytes = (size_t)getpagesize();
  if (open_loans.count == MOST_OPEN_LOANS || charged_bytes > large_allowance_bytes)
    return NULL;
  large_allowance_bytes -= charged_bytes;
  size_t aligned_bytes = roundup(size_bytes, ALIGNMENT_BYTES);
  size_t usable_bytes = roundup(LEAST_FRONT_BYTES + aligned_bytes, page_bytes);
  uint8_t *pages = mmap(NULL, usable_bytes + GUARD_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return NULL;
  Loan loan = {pages,
               pages + usable_bytes - aligned_bytes,
               pages + usable_bytes,
               (uint8_t *)real,
               .size_bytes = size_bytes,
               .lender = lender,
               .array = global_handle_new(GLOBAL_WEAK, array_of(object)),
               .is_pin = strstr(lender, "Critical") != NULL};
  mprotect(loan.guard, GUARD_BYTES, PROT_NONE);
  memset(pages, PATTERN, usable_bytes);
  loan.agreed = memcpy(memory_resize(NULL, size_bytes + 1, 1), real, size_bytes);
  memcpy(loan.copy, loan.agreed, size_bytes);
  LIST_ADD(&open_loans, loan);
  return &open_loans.items[open_loans.count - 1];
}

void *loans_open(JNIEnv *env, jobject object, const void *real, size_t size_bytes, const char *lender) {
  if (!real || mistake_would_be_the_jdks(thread_from_env(env)))
    return (void *)real;
  JNI_ENTER(env);
  lock_take(&checks_lock);
  Loan *loan = lend(object, real, size_bytes, lender);
  void *pointer = loan ? loan->copy : (void *)real;
  if (loan) {
    loan->count++;
    loan->borrower = t;
  } else {
    unguarded_count++;
  }
  lock_release(&checks_lock);
  return pointer;
}

static bool has_pattern(const uint8_t *start, const uint8_t *end) {
  return start == end || (*start == PATTERN && memcmp(start, start + 1, (size_t)(end - start) - 1) == 0);
}

// Where the pattern from `from` on has been overwritten, or NULL.
static const char *damage_of(const Loan *loan, const uint8_t *from) {
  return !has_pattern(loan->copy + loan->size_bytes, loan->guard) ? "past its end"
         : !has_pattern(from, loan->copy)                         ? "before its start"
                                                                  : NULL;
}

static void poison(Loan *loan) {
  Loan *oldest = &poisoned[poisoned_count++ % POISONED_LOANS];
  if (oldest->pages)
    munmap(oldest->pages, mapped_bytes(oldest));
  (void)mmap(loan->pages, mapped_bytes(loan), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  free(loan->agreed);
  global_handle_free(loan->array);
  *oldest = *loan;
  *loan = open_loans.items[--open_loans.count];
}

// What is wrong with a pointer that is no open loan's, or NULL. Clean-up code releases NULL, but a pin never is that.
static const char *close_unguarded(const Thread *t, const void *pointer, const char *user, bool keep_open) {
  if (find_poisoned(pointer))
    return "a pointer that was released before";
  if (mistake_would_be_the_jdks(t) || (!pointer && !strstr(user, "Critical")))
    return NULL;
  if (unguarded_count == 0)
    return "a pointer other than the one that was lent";
  unguarded_count -= !keep_open;
  return NULL;
}

void *loans_close(JNIEnv *env, jobject object, const void *pointer, const char *user, bool keep_open) {
  JNI_ENTER(env);
  lock_take(&checks_lock);
  Loan *loan = find(open_loans.items, open_loans.count, pointer);
  const char *mistake = NULL;
  if (!loan)
    mistake = close_unguarded(t, pointer, user, keep_open);
  else if (pointer != loan->copy)
    mistake = "a pointer other than the one that was lent";
  else if (strcmp(user + strlen("Release"), loan->lender + strlen("Get")) != 0)
    mistake = memory_format("a pointer from %s", loan->lender);
  else if (!strstr(user, "Chars") && array_of(object) != handle_get(loan->array)) // Those two ignore their string.
    mistake = "the pointer of another array or string";
  else if (damage_of(loan, loan->pages))
    mistake = memory_format("memory that has been written %s", damage_of(loan, loan->pages));
  void *real = loan ? loan->real : (void *)pointer;
  if (loan && !mistake)
    reconcile(loan);
  if (loan && !mistake && !keep_open && --loan->count == 0)
    poison(loan);
  lock_release(&checks_lock);
  if (mistake)
    mistake_fatal("%s got %s", user, mistake);
  return real;
}

void loans_reconcile(const Thread *t) {
  if (mistake_would_be_the_jdks(t))
    return;
  lock_take(&checks_lock);
  const char *damage = NULL, *lender = NULL;
  for (uint32_t i = 0; i < open_loans.count && !damage; i++) {
    const Loan *loan = &open_loans.items[i];
    if (loan->is_pin)
      reconcile(loan);
    damage = loan->borrower == t ? damage_of(loan, loan->copy - LEAST_FRONT_BYTES) : NULL;
    lender = loan->lender;
  }
  lock_release(&checks_lock);
  if (damage)
    mistake_fatal("the memory from %s, which is not yet released, has been written %s", lender, damage);
}

// It takes no lock, since the process is lost anyway.
void jni_checks_explain_fault(const void *address) {
  const Loan *loan = find(open_loans.items, open_loans.count, address);
  if (loan)
    mistake_fatal("it read or wrote past the end of the %zu bytes from %s, at byte %td", loan->size_bytes, loan->lender,
                  (const uint8_t *)address - loan->copy);
  if ((loan = find_poisoned(address)))
    mistake_fatal("it used the pointer from %s after its release", loan->lender);
}
