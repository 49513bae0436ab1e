// The handler of a crash first asks whether a mapped file has lost a page, which Java code survives, and then
// whether a handler that was there before the VM can mend the fault.
#include "vm/launch/crashes.h"

#include "vm/diagnostics/perf_data.h"
#include "vm/interpreter/lost_page.h"
#include "vm/jni/checks/checks.h"
#include "vm/launch/signal_chain.h"
#include "vm/runtime/fatal.h"
#include "vm/runtime/upcalls.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const int CRASH_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};

static void report_failed_check(const char *message) { fatal_report(message, true); }

static void report_crash(int number, siginfo_t *info, void *context) {
  bool lost_page = number == SIGBUS && info->si_code == BUS_ADRERR;
  if (lost_page && compiler_handle_fault(context))
    return;
  if (lost_page)
    lost_page_abandon_access();
  if (number == SIGSEGV)
    jni_checks_explain_fault(info->si_addr);
  if (signal_chain_forward(number, info, context))
    return;
  signal(number, SIG_DFL);
  perf_data_remove();
  char message[160];
  snprintf(message, sizeof message, "%s at address %p%s", strsignal(number), info->si_addr,
           lost_page ? ": a mapped file was truncated, or its device is full or has failed" : "");
  fatal_report(message, !lost_page);
  if (info->si_code <= 0)
    raise(number); // It was sent, so returning would not repeat it.
}

void crashes_install_handlers(void) {
  gc_set_fatal_handler(report_failed_check);
  for (size_t i = 0; i < sizeof CRASH_SIGNALS / sizeof *CRASH_SIGNALS; i++)
    signal_chain_install(CRASH_SIGNALS[i], report_crash);
}
