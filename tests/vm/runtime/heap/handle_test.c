#include "vm/runtime/heap/handle.h"

#include <criterion/criterion.h>

// The handles hold made-up references, which nothing here follows.
enum { FIRST_REF = 100, MANY = 3000 };

static Thread thread;

typedef struct {
  GcRootVisitor base;
  size_t count;
} Mover;

static void move(GcRootVisitor *self, GcRef *slot, const GcRoot *root) {
  (void)root;
  ((Mover *)self)->count++;
  *slot += MANY;
}

static size_t move_locals(void) {
  Mover mover = {.base.visit = move};
  handle_stack_visit(&thread.handles, &mover.base, NULL);
  return mover.count;
}

static size_t move_globals(GlobalKind kind) {
  Mover mover = {.base.visit = move};
  global_handles_visit(kind, &mover.base, NULL);
  return mover.count;
}

Test(handle, follows_its_object_however_many_are_made_after_it) {
  HANDLE_SCOPE(scope, &thread);
  Handle first = handle_of(&scope, FIRST_REF), last = first;
  for (GcRef i = 1; i < MANY; i++)
    last = handle_of(&scope, FIRST_REF + i);
  cr_assert_eq(move_locals(), MANY);
  cr_assert_eq(handle_get(first), FIRST_REF + MANY);
  cr_assert_eq(handle_get(last), FIRST_REF + 2 * MANY - 1);
}

Test(handle, ends_with_its_scope_unless_it_escapes) {
  HANDLE_SCOPE(outer, &thread);
  handle_of(&outer, FIRST_REF);
  Handle escaped;
  {
    HANDLE_SCOPE(inner, &thread);
    for (int i = 0; i < MANY; i++)
      handle_of(&inner, FIRST_REF);
    escaped = handle_escape(&inner, FIRST_REF + 1);
  }
  cr_assert_eq(move_locals(), 2);
  cr_assert_eq(handle_get(escaped), FIRST_REF + 1 + MANY);
}

Test(handle, belongs_to_the_scopes_that_were_open_when_it_was_made) {
  HANDLE_SCOPE(outer, &thread);
  Handle before = handle_new(&outer);
  HANDLE_SCOPE(inner, &thread);
  Handle first = handle_new(&inner), last = first;
  for (int i = 0; i < MANY; i++)
    last = handle_new(&inner);
  cr_assert(handle_scope_contains(&outer, before.slot) && handle_scope_contains(&outer, last.slot));
  cr_assert(handle_scope_contains(&inner, first.slot) && handle_scope_contains(&inner, last.slot));
  cr_assert_not(handle_scope_contains(&inner, before.slot));
  cr_assert_not(handle_scope_contains(&outer, last.slot + 1));
}

Test(global_handle, is_visited_with_its_own_kind_until_it_is_freed) {
  Handle last;
  for (int i = 0; i < MANY; i++)
    last = global_handle_new(GLOBAL_JNI, FIRST_REF);
  cr_assert(global_handles_contain(GLOBAL_JNI, last.slot));
  cr_assert_not(global_handles_contain(GLOBAL_JNI_WEAK, last.slot));
  global_handle_free(last);
  cr_assert_eq(move_globals(GLOBAL_JNI), MANY - 1);
  cr_assert_eq(move_globals(GLOBAL_JNI_WEAK), 0);
  cr_assert_eq(global_handle_new(GLOBAL_JNI, FIRST_REF).slot, last.slot);
}
