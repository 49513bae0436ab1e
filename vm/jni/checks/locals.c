// An ordinary local reference is a slot of a stack, and the next call has the same one: a stale reference then looks
// valid and names another object. So native code gets slots of another kind, which lie unused for a long time after
// their end. They are still slots, since the JVM_* functions read references without any check.
#include "vm/jni/checks/locals.h"

#include "gc/base/table.h"
#include "vm/jni/functions.h"

#include <sys/queue.h>

enum { RESTING_LOCALS = 4096, WEAK_MADE = 1, WEAK_DELETED };

typedef struct Local {
  Handle handle;
  const Thread *thread;
  const LocalFrame *frame;
  const char *origin, *end; // For a report. It is in use while the second is NULL.
  TAILQ_ENTRY(Local) in_rest;
  LIST_ENTRY(Local) in_thread;
} Local;

static Table locals_by_slot, weak_states;
static TAILQ_HEAD(, Local) resting = TAILQ_HEAD_INITIALIZER(resting); // Oldest first.
static size_t resting_count;
static _Thread_local LIST_HEAD(, Local) own; // Newest first.

static jobject hand_out(Thread *t, jobject reference, const char *origin) {
  lock_take(&checks_lock);
  Local *local = TAILQ_FIRST(&resting);
  if (resting_count > RESTING_LOCALS) {
    TAILQ_REMOVE(&resting, local, in_rest);
    resting_count--;
  } else {
    local = memory_allocate(1, sizeof *local);
    local->handle = global_handle_new(GLOBAL_VM, GC_NULL);
    table_put(&locals_by_slot, (uintptr_t)local->handle.slot, local);
  }
  *local = (Local){.handle = local->handle, .thread = t, .frame = t->local_frame, .origin = origin};
  lock_release(&checks_lock);
  handle_set(local->handle, jni_ref(reference));
  LIST_INSERT_HEAD(&own, local, in_thread);
  return (jobject)local->handle.slot;
}

static void retire(Local *local, const char *end) {
  LIST_REMOVE(local, in_thread);
  handle_set(local->handle, GC_NULL);
  lock_take(&checks_lock);
  local->end = end;
  TAILQ_INSERT_TAIL(&resting, local, in_rest);
  resting_count++;
  lock_release(&checks_lock);
}

// The slot that it had is given back to the frame, which also makes the frame's end come to `jni_checks_end_frame`.
jobject locals_adopt(Thread *t, jobject made, const char *maker) {
  if (!made || !t->local_frame)
    return made;
  jobject reference = hand_out(t, made, maker);
  *(GcRef *)made = GC_NULL;
  LIST_ADD(&t->local_frame->deleted, (GcRef *)made);
  return reference;
}

jobject jni_checks_pass(Thread *t, jobject argument) {
  return locals_adopt(t, jni_object(handle_of(&t->local_frame->scope, jni_ref(argument))),
                      "a native method's arguments");
}

void jni_checks_end_frame(const LocalFrame *frame) {
  while (!LIST_EMPTY(&own) && LIST_FIRST(&own)->frame == frame)
    retire(LIST_FIRST(&own),
           frame->pushed ? "its frame was popped or its thread detached" : "its native call has returned");
}

bool locals_delete(jobject reference) {
  lock_take(&checks_lock);
  Local *local = table_get(&locals_by_slot, (uintptr_t)reference);
  lock_release(&checks_lock);
  if (local)
    retire(local, "it was deleted");
  return local != NULL;
}

jweak locals_note_weak(jweak reference, bool is_made) {
  lock_take(&checks_lock);
  table_put(&weak_states, (uintptr_t)reference, (void *)(uintptr_t)(is_made ? WEAK_MADE : WEAK_DELETED));
  lock_release(&checks_lock);
  return reference;
}

static jobjectRefType check_other(Thread *t, jobject reference, const char *user, bool is_deleted) {
  jobjectRefType type = jni_reference_type(t, reference);
  is_deleted |= type == JNIGlobalRefType && jni_ref(reference) == GC_NULL;
  if (user && is_deleted)
    mistake_fatal("%s got a global reference that was deleted", user);
  if (user && type == JNIInvalidRefType)
    mistake_fatal("%s got %p, which is no reference that this thread may use", user, (void *)reference);
  return is_deleted ? JNIInvalidRefType : type;
}

jobjectRefType locals_check(Thread *t, jobject reference, const char *user) {
  if (!reference)
    return JNIInvalidRefType;
  lock_take(&checks_lock);
  const Local *known = table_get(&locals_by_slot, (uintptr_t)reference);
  Local local = known ? (Local){.thread = known->thread, .origin = known->origin, .end = known->end} : (Local){0};
  bool is_deleted_weak = !known && table_sum(&weak_states, (uintptr_t)reference) == WEAK_DELETED;
  lock_release(&checks_lock);
  if (!known)
    return check_other(t, reference, user, is_deleted_weak);
  if (user && local.end)
    mistake_fatal("%s got a stale local reference: it came from %s, and %s", user, local.origin, local.end);
  if (user && local.thread != t)
    mistake_foreign(user, "a local reference", local.thread);
  return local.end || local.thread != t ? JNIInvalidRefType : JNILocalRefType;
}
