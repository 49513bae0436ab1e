#include "gc/base/lock.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <signal.h>

static Lock outer = LOCK_OF_RANK(WORLD), inner = LOCK_OF_RANK(GC_BLOCKS);

Test(lock, may_be_taken_in_the_order_and_tried_against_it) {
  lock_take(&outer);
  lock_take(&inner);
  cr_assert_not(lock_try(&outer));
  lock_release(&outer);
  cr_assert(lock_try(&outer));
}

#ifndef NDEBUG
Test(lock, is_fatal_to_take_against_the_order, .signal = SIGABRT, .init = cr_redirect_stderr) {
  lock_take(&inner);
  lock_take(&outer);
}
#endif
