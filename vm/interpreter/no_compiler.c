// What stands in for vm/compiler/ in a build without it. With no ENTER in any code, few of these are ever called.
#include "vm/runtime/upcalls.h"

#define FALLBACK __attribute__((weak))

FALLBACK bool compiler_is_on(void) { return false; }
FALLBACK size_t compiler_size_bytes(void) { return 0; }
FALLBACK void compiler_enter(Thread *) {}
FALLBACK void compiler_bridge(void) {}
FALLBACK void compiler_visit_frame(const Frame *, StackRootVisitor *) {}
FALLBACK GcRef compiler_read_argument(const Frame *, uint32_t) { return GC_NULL; }
FALLBACK bool compiler_is_bridge(const Thread *, const Frame *) { return false; }
FALLBACK bool compiler_dissolve(Thread *, const Frame *) { return true; }
FALLBACK bool compiler_handle_fault(void *) { return false; }
FALLBACK void compiler_hold(void) {}
FALLBACK void compiler_continue(void) {}
FALLBACK void compiler_retire(const Code *) {}
FALLBACK void compiler_withdraw(const Code *) {}
FALLBACK void compiler_release(Code *) {}
