// What stands in for vm/compiler/ in a build without it. With no ENTER in any code, few of these are ever called.
#include "vm/runtime/upcalls.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define FALLBACK __attribute__((weak))

// NOLINTBEGIN(misc-unused-parameters)
FALLBACK bool compiler_is_on(void) { return false; }
FALLBACK size_t compiler_size_bytes(void) { return 0; }
FALLBACK void compiler_enter(Thread *t) {}
FALLBACK void compiler_bridge(void) {}
FALLBACK void compiler_visit_frame(const Frame *frame, StackRootVisitor *visitor) {}
FALLBACK bool compiler_is_bridge(const Thread *t, const Frame *frame) { return false; }
FALLBACK bool compiler_dissolve(Thread *t, const Frame *bottom) { return true; }
FALLBACK bool compiler_handle_fault(void *context) { return false; }
FALLBACK void compiler_hold(void) {}
FALLBACK void compiler_continue(void) {}
FALLBACK void compiler_retire(const Code *code) {}
FALLBACK void compiler_withdraw(const Code *code) {}
FALLBACK void compiler_release(Code *code) {}
// NOLINTEND(misc-unused-parameters)
