// The trace does not follow referents, but lists the objects that hold them. Afterwards they are judged in order of
// strength. Soft and weak references to the dead are cleared. Then the dead referents of final references are brought
// back to life, which may reach more reference objects, so those two steps repeat. Phantom references come last.
#include "gc/references.h"

#include "gc/gc.h"

static GcRef pending_head; // Mutators use atomic operations on it.

static const GcType *type_of(GcRef object) { return gc_type(gc_type_id(object)); }
static GcRef *referent_of(GcRef object) { return gc_field(object, type_of(object)->referent_offset); }

GcRef *gc_references_discover(GcWorker *worker, GcRef object, bool clear_soft) {
  const GcType *type = type_of(object);
  GcRef *referent = gc_field(object, type->referent_offset);
  if (!gc_is_object(*referent) || (type->kind == GC_KIND_SOFT && !clear_soft) ||
      (type->kind == GC_KIND_FINAL && *gc_field(object, type->inactive_offset) != GC_NULL))
    return referent;
  gc_stack_push(&worker->discovered, object);
  return NULL;
}

typedef struct {
  const GcTrace *trace;
  GcStack dead_final, phantom;
  size_t pending_count;
} Judgement;

static void make_pending(Judgement *judgement, GcRef object) {
  gc_store(gc_field(object, type_of(object)->pending_offset), pending_head);
  __atomic_store_n(&pending_head, object, __ATOMIC_RELAXED);
  judgement->pending_count++;
}

static void judge(Judgement *judgement, GcRef object) {
  GcRef *referent = referent_of(object);
  if (judgement->trace->survives(referent)) {
    gc_write_barrier(referent);
  } else if (type_of(object)->kind == GC_KIND_FINAL) {
    gc_stack_push(&judgement->dead_final, object);
  } else {
    *referent = GC_NULL;
    make_pending(judgement, object);
  }
}

static void judge_all_but_phantoms(Judgement *judgement, GcStack *discovered) {
  while (!gc_stack_is_empty(discovered)) {
    GcRef object = (GcRef)gc_stack_pop(discovered);
    if (type_of(object)->kind == GC_KIND_PHANTOM)
      gc_stack_push(&judgement->phantom, object);
    else
      judge(judgement, object);
  }
  gc_stack_reset(discovered);
}

static void revive_for_finalization(Judgement *judgement) {
  while (!gc_stack_is_empty(&judgement->dead_final)) {
    GcRef object = (GcRef)gc_stack_pop(&judgement->dead_final);
    judgement->trace->revive(referent_of(object));
    gc_write_barrier(referent_of(object));
    gc_store(gc_field(object, type_of(object)->inactive_offset), object);
    make_pending(judgement, object);
  }
  gc_workers_drain(judgement->trace->step);
}

size_t gc_references_process(const GcTrace *trace) {
  Judgement judgement = {.trace = trace};
  for (;;) {
    for (uint32_t i = 0; i < gc_config()->workers; i++)
      judge_all_but_phantoms(&judgement, &gc_workers[i].discovered);
    if (gc_stack_is_empty(&judgement.dead_final))
      break;
    revive_for_finalization(&judgement);
  }
  while (!gc_stack_is_empty(&judgement.phantom))
    judge(&judgement, (GcRef)gc_stack_pop(&judgement.phantom));
  gc_stack_free(&judgement.dead_final);
  gc_stack_free(&judgement.phantom);
  return judgement.pending_count;
}

void gc_references_visit_pending(GcRootVisitor *visitor) {
  GcRef head = pending_head;
  visitor->visit(visitor, &head, &(GcRoot){.kind = GC_ROOT_PENDING, .name = "pending references"});
  __atomic_store_n(&pending_head, head, __ATOMIC_RELAXED);
}

GcRef gc_take_pending_references(void) { return __atomic_exchange_n(&pending_head, GC_NULL, __ATOMIC_ACQ_REL); }
bool gc_has_pending_references(void) { return __atomic_load_n(&pending_head, __ATOMIC_ACQUIRE) != GC_NULL; }
