// This is the VM's one longjmp. A handler that returned would repeat the access, and skipping it takes knowledge of the
// processor's instructions. The jump is safe because only Unsafe and leaves reach a mapped file from Java: they hold no
// lock and no handle, and the frame has its `ip` saved before they begin.
#include "vm/interpreter/lost_page.h"

#include "vm/code/code.h"
#include "vm/interpreter/slow_path.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/threads/thread.h"
#include "vm/runtime/throw.h"

#include <signal.h>

static bool can_abandon(const Instruction *ip) {
  if (ip->operation == DO_RUN_NATIVE)
    return ip->method->holder->well_known == JDK_UNSAFE;
  return operation_is(ip->operation, MAY_FAULT);
}

void lost_page_abandon_access(void) {
  const Thread *t = thread_current();
  if (!t || !gc_is_running(&t->mutator) || !t->stack.top->code || !can_abandon(t->stack.top->ip))
    return;
  sigset_t blocked; // For the length of its handler.
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGBUS);
  pthread_sigmask(SIG_UNBLOCK, &blocked, NULL);
  siglongjmp(*t->stack.landing, true);
}

void lost_page_throw(Thread *t) {
  throw_new(
      t, JDK_INTERNAL_ERROR,
      "a fault occurred in an unsafe memory access: a mapped file was truncated, or its device is full or has failed");
  slow_path_unwind(t);
}
