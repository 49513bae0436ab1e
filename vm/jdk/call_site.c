// Remembers how each call site was linked.
//
// A class file has a hash table of outcomes, whose chains only grow, so readers need no lock. Threads that race to link
// a site may each run its bootstrap method; the first to publish an outcome wins (JVMS 5.4.3.6).
#include "vm/jdk/sites/common_sites.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/library/invoke_constants.h"
#include "vm/runtime/library/method_handle.h"
#include "vm/runtime/throw.h"
#include "vm/runtime/upcalls.h"

typedef struct Outcome {
  const uint8_t *key;
  CallSite site; // If linking failed there is no invoker, and the appendix is the error.
  struct Outcome *next;
  bool is_common;
} Outcome;

typedef struct CallSiteTable {
  size_t chain_count;
  Outcome *_Atomic chains[];
} CallSiteTable;

enum { FILE_BYTES_PER_CHAIN = 256 };

// Each invokedynamic is a site of its own; other instructions share the outcome of their constant.
static const uint8_t *key_of(const Method *caller, uint32_t bci) {
  const uint8_t *instruction = caller->bytecode + bci;
  return *instruction == OP_INVOKEDYNAMIC ? instruction : constant_pool_body(caller->file, read_u2(instruction + 1));
}

static Outcome *_Atomic *chain_of(CallSiteTable *table, const uint8_t *key) {
  return &table->chains[(uintptr_t)key % table->chain_count];
}

static const Outcome *search(const Outcome *outcome, const uint8_t *key) {
  while (outcome && outcome->key != key)
    outcome = outcome->next;
  return outcome;
}

static const Outcome *find(const ClassFile *file, const uint8_t *key) {
  CallSiteTable *table = file->call_sites;
  return table ? search(*chain_of(table, key), key) : NULL;
}

static CallSiteTable *table_of(ClassFile *file) {
  CallSiteTable *table = file->call_sites;
  if (table)
    return table;
  size_t count = file->bytes.length / FILE_BYTES_PER_CHAIN | 1;
  CallSiteTable *fresh = arena_allocate(file->arena, sizeof *fresh + count * sizeof *fresh->chains);
  fresh->chain_count = count;
  return atomic_compare_exchange_strong(&file->call_sites, &table, fresh) ? fresh : table;
}

// Returns the outcome that stands, which may be another thread's.
static const Outcome *publish(ClassFile *file, const uint8_t *key, CallSite site, bool is_common) {
  Outcome *_Atomic *chain = chain_of(table_of(file), key);
  Outcome *outcome = ARENA_NEW(file->arena, Outcome, 1);
  *outcome = (Outcome){key, site, *chain, is_common};
  do {
    const Outcome *earlier = search(outcome->next, key);
    if (earlier)
      return earlier;
  } while (!atomic_compare_exchange_weak(chain, &outcome->next, outcome));
  return outcome;
}

static bool link_constant(Thread *t, ClassFile *file, uint16_t index, CallSite *out, bool *is_common) {
  if (constant_pool_tag(file, index) == CONSTANT_INVOKE_DYNAMIC) {
    TRY(common_site_link(t, file, index, out));
    *is_common = out->invoker;
    if (*is_common)
      return true;
  }
  HANDLE_SCOPE(scope, t);
  Handle invoker = handle_new(&scope), appendix = handle_new(&scope);
  TRY(invoke_link_site(t, file, index, invoker, appendix));
  *out = (CallSite){member_name_method(handle_get(invoker)), CALL_SITE_NO_APPENDIX};
  int32_t keeps_it_loaded;
  TRY(out->invoker->holder->permanent || class_file_add_constant(t, file, invoker, &keeps_it_loaded));
  TRY(handle_is_null(appendix) || class_file_add_constant(t, file, appendix, &out->appendix));
  return class_initialize(t, out->invoker->holder);
}

bool call_site_link(Thread *t, Method *caller, uint32_t bci, CallSite *out) {
  HANDLE_SCOPE(scope, t);
  ClassFile *file = caller->file;
  const uint8_t *key = key_of(caller, bci);
  const Outcome *outcome = find(file, key);
  if (!outcome) {
    CallSite site;
    bool is_common = false;
    if (!link_constant(t, file, read_u2(caller->bytecode + bci + 1), &site, &is_common)) {
      TRY(exception_is(t, JDK_LINKAGE_ERROR));
      Handle error = handle_new(&scope);
      exception_take(t, error);
      site.invoker = NULL;
      TRY(class_file_add_constant(t, file, error, &site.appendix));
    }
    outcome = publish(file, key, site, is_common);
  }
  *out = outcome->site;
  return out->invoker || throw_object(t, handle_of(&scope, class_constant(file->class, out->appendix)));
}

bool call_site_peek(const Method *caller, uint32_t bci, CallSite *out) {
  const Outcome *outcome = find(caller->file, key_of(caller, bci));
  TRY(outcome && outcome->site.invoker);
  *out = outcome->site;
  return true;
}

void call_sites_forget_common(ClassFile *file) {
  CallSiteTable *table = file->call_sites;
  for (size_t i = 0; table && i < table->chain_count; i++)
    for (Outcome *outcome = table->chains[i]; outcome; outcome = outcome->next)
      outcome->key = outcome->is_common ? NULL : outcome->key;
}
