// Handles: slots that hold an object for C code while the collector moves it.
#pragma once

#include "vm/runtime/threads/thread.h"

static inline GcRef handle_get(Handle handle) { return *handle.slot; }
static inline void handle_set(Handle handle, GcRef ref) { *handle.slot = ref; }
static inline bool handle_is_null(Handle handle) { return *handle.slot == GC_NULL; }

// A handle that holds null for ever. Writing to it faults.
static inline Handle handle_null(void) {
  static const GcRef null = GC_NULL;
  return (Handle){(GcRef *)&null};
}

// Remembers the height of a thread's handle stack.
typedef struct {
  Thread *thread;
  GcRef *top, *limit;
} HandleScope;

void handle_stack_grow(HandleStack *stack);
void handle_stack_shrink(HandleStack *stack, const GcRef *limit);

static inline HandleScope handle_scope_open(Thread *t) { return (HandleScope){t, t->handles.top, t->handles.limit}; }

// Releases the handles made since the scope was opened. The scope stays usable, as in a loop.
static inline void handle_scope_close(HandleScope *scope) {
  HandleStack *stack = &scope->thread->handles;
  if (stack->limit != scope->limit)
    handle_stack_shrink(stack, scope->limit);
  stack->top = scope->top;
}

// Declares a scope that releases its handles on every way out of the block.
#define HANDLE_SCOPE(name, t) __attribute__((cleanup(handle_scope_close))) HandleScope name = handle_scope_open(t)

// A new handle in the thread's innermost scope. Never collects or fails.
static inline Handle handle_of(HandleScope *scope, GcRef ref) {
  HandleStack *stack = &scope->thread->handles;
  if (stack->top == stack->limit)
    handle_stack_grow(stack);
  *stack->top = ref;
  return (Handle){stack->top++};
}

static inline Handle handle_new(HandleScope *scope) { return handle_of(scope, GC_NULL); }

// Releases the scope's handles, and returns one for `ref` that belongs to the enclosing scope.
static inline Handle handle_escape(HandleScope *scope, GcRef ref) {
  handle_scope_close(scope);
  Handle escaped = handle_of(scope, ref);
  *scope = handle_scope_open(scope->thread);
  return escaped;
}

// Whether `slot` is one of the handles made since the scope was opened.
bool handle_scope_contains(const HandleScope *scope, const GcRef *slot);

void handle_stack_destroy(HandleStack *stack);

// Slots that were let go of, to be given out again. They hold null.
typedef LIST_OF(GcRef *) FreeSlots;

// Global handles live until they are freed. A weak one becomes null when its object is found dead. The caller of
// these functions is in the VM; none of them collects.
typedef enum {
  GLOBAL_VM,       // Held by the VM itself.
  GLOBAL_JNI,      // Made by NewGlobalRef.
  GLOBAL_WEAK,     // Held weakly by the VM.
  GLOBAL_JNI_WEAK, // Made by NewWeakGlobalRef.
  GLOBAL_KIND_COUNT,
} GlobalKind;

Handle global_handle_new(GlobalKind kind, GcRef ref);
void global_handle_free(Handle handle);
bool global_handles_contain(GlobalKind kind, const GcRef *slot);

// Visits the slots that are in use and not null, while the world is stopped.
void handle_stack_visit(const HandleStack *stack, GcRootVisitor *visitor, const GcRoot *root);
void global_handles_visit(GlobalKind kind, GcRootVisitor *visitor, const GcRoot *root);
