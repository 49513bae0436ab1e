// A handler that cannot mend a fault usually restores the default action and returns, so that the fault comes again and
// ends the process. That is how one that has given up is told from one that has dealt with it.
#include "vm/launch/signal_chain.h"

#include "vm/base/options.h"

#include <ucontext.h>

static struct sigaction earlier_actions[NSIG];

void signal_chain_install(int number, void (*handler)(int number, siginfo_t *info, void *context)) {
  struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  sigaction(number, &action, options.chain_signals ? &earlier_actions[number] : NULL);
}

bool signal_chain_forward(int number, siginfo_t *info, void *context) {
  struct sigaction earlier = earlier_actions[number], now;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN)
    return false;
  if (earlier.sa_flags & SA_RESETHAND)
    earlier_actions[number].sa_handler = SIG_DFL;
  sigset_t mask, own_mask;
  sigorset(&mask, &((const ucontext_t *)context)->uc_sigmask, &earlier.sa_mask);
  if (!(earlier.sa_flags & SA_NODEFER))
    sigaddset(&mask, number);
  pthread_sigmask(SIG_SETMASK, &mask, &own_mask);
  if (earlier.sa_flags & SA_SIGINFO)
    earlier.sa_sigaction(number, info, context);
  else
    earlier.sa_handler(number);
  pthread_sigmask(SIG_SETMASK, &own_mask, NULL);
  return sigaction(number, NULL, &now) == 0 && now.sa_handler != SIG_DFL;
}
