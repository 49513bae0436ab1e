// The handler of a crash first asks whether a mapped file has lost a page, which Java code survives.
#include "vm/launch/crashes.h"

#include "vm/interpreter/lost_page.h"
#include "vm/runtime/fatal.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const int CRASH_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static struct sigaction earlier_actions[NSIG];

static void report_failed_check(const char *message) { fatal_report(message, true); }

// Afterwards the signal goes to whoever had it before: a sanitizer, the embedding program, or the kernel.
static void report_crash(int number, siginfo_t *info, void *context) {
  (void)context;
  bool lost_page = number == SIGBUS && info->si_code == BUS_ADRERR;
  if (lost_page)
    lost_page_abandon_access();
  sigaction(number, &earlier_actions[number], NULL);
  char message[160];
  snprintf(message, sizeof message, "%s at address %p%s", strsignal(number), info->si_addr,
           lost_page ? ": a mapped file was truncated, or its device is full or has failed" : "");
  fatal_report(message, !lost_page);
  if (info->si_code <= 0)
    raise(number); // It was sent, so returning would not repeat it.
}

void crashes_install_handlers(void) {
  gc_set_fatal_handler(report_failed_check);
  struct sigaction action = {.sa_sigaction = report_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t i = 0; i < sizeof CRASH_SIGNALS / sizeof *CRASH_SIGNALS; i++)
    sigaction(CRASH_SIGNALS[i], &action, &earlier_actions[CRASH_SIGNALS[i]]);
}
