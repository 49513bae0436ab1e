// How the collector learns of roots, and how embedders and tools follow what it does.
#pragma once

#include "gc/figures.h"
#include "gc/mutator.h"
#include "gc/type.h"

typedef enum {
  GC_ROOT_GLOBAL, // The embedder's own variables and tables.
  GC_ROOT_TYPE,   // The owner of a permanent type.
  GC_ROOT_HANDLE, // A long-lived handle that foreign code holds, such as a JNI global reference.
  GC_ROOT_THREAD, // A thread's own object and state.
  GC_ROOT_STACK,  // A variable in a frame.
  GC_ROOT_LOCAL,  // A short-lived handle.
  GC_ROOT_MONITOR,
  GC_ROOT_PIN,
  GC_ROOT_PENDING, // The pending list.
} GcRootKind;

// Where a root is. Only tools read it, and only during the visit, so one GcRoot can serve many slots.
typedef struct {
  GcRootKind kind;
  const char *name;         // Of the variable or table, or NULL.
  const GcMutator *mutator; // The thread that it belongs to, or NULL.
  const void *detail;       // The embedder's own: for a Java frame, the Method.
} GcRoot;

typedef struct GcRootVisitor {
  // The slot may hold GC_NULL or an immediate. Afterwards the object that it names may not be there yet: do not read
  // it.
  void (*visit)(struct GcRootVisitor *self, GcRef *slot, const GcRoot *root);
  bool young_only; // Slots for which `gc_is_young` is false may be left out.
} GcRootVisitor;

// Every function is optional. Embed the struct in one of your own to give them state. Unless it says otherwise, each
// runs on the thread that stopped the world, and must not allocate in the heap.
typedef struct GcHooks {
  // Visits each root slot exactly once. A collection may call it more than once. It must not read objects.
  void (*visit_roots)(struct GcHooks *self, GcRootVisitor *visitor);
  // The same for slots that keep nothing alive. The visit stores GC_NULL if the object is dead, final references
  // having had their turn. Tools call this too, and then nothing is cleared.
  void (*visit_weak_roots)(struct GcHooks *self, GcRootVisitor *visitor);

  // The heap is whole in these three, which come in this order. `types_died` comes in every full collection, with
  // the types whose owners it found dead, if any. They stay defined until `gc_type_free`.
  void (*before_collection)(struct GcHooks *self, const GcCollection *collection);
  void (*types_died)(struct GcHooks *self, const GcTypeId *ids, size_t count);
  void (*after_collection)(struct GcHooks *self, const GcCollection *collection);

  // Runs on the allocating thread, about once in every `sample_interval_bytes` that it allocates, with the object that
  // crossed the mark: zeroed, with its type and length set. `weight_bytes` is what the thread has allocated since its
  // last sample. It must not reach a safepoint. The interval may be changed at any time; 0 means no samples.
  void (*sampled)(struct GcHooks *self, GcMutator *mutator, GcRef object, uint64_t weight_bytes);
  _Atomic(size_t) sample_interval_bytes;

  // Runs soon after `gc_request_inspection`, when the world is stopped and the heap is whole.
  void (*inspect)(struct GcHooks *self);

  // Name the types that were defined without names. They run wherever `gc_type_name` and `gc_field_name` are called.
  void (*name_type)(struct GcHooks *self, GcTypeId id, GcName *name);
  void (*name_field)(struct GcHooks *self, GcTypeId id, uint32_t offset, GcName *name);
} GcHooks;

// Adds up to GC_MAX_HOOKS sets, which are called in the order added; up to GC_MAX_SAMPLERS of them may come with
// `sampled`. Any thread may call it, at any time.
void gc_add_hooks(GcHooks *hooks);
// The world is stopped.
void gc_remove_hooks(GcHooks *hooks);

// Has the next allocation that leaves the fast path stop the world for the `inspect` hooks. No safepoint.
void gc_request_inspection(void);
