// A handler only counts its signal and wakes the dispatcher. That is a plain POSIX thread, which joins the VM at the
// first signal, so a run that gets none pays little. It prints the thread dump for SIGQUIT, and passes the rest to
// jdk.internal.misc.Signal, which runs the shutdown hooks for SIGHUP, SIGINT and SIGTERM.
#include "vm/jdk/signals.h"

#include "vm/diagnostics/attach.h"
#include "vm/jdk/java_lang_thread.h"
#include "vm/jdk/shutdown.h"
#include "vm/jni/functions.h"
#include "vm/runtime/options.h"
#include "vm/runtime/thread_dump.h"
#include "vm/runtime/throw.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

// How jdk.internal.misc.Signal names handlers. Other values mean what they mean to sigaction.
#define HANDLER_IGNORE SIG_IGN
#define HANDLER_JAVA ((sighandler_t)2)
#define HANDLER_REFUSED SIG_ERR

enum { RETRY_MICROS = 10000 };

static sem_t signals_posted;
static _Atomic uint32_t pending[NSIG];

static void post(int number) {
  int saved_errno = errno;
  pending[number]++;
  sem_post(&signals_posted);
  errno = saved_errno;
}

// Unlike SIG_IGN, this is not inherited by the programs that the process starts.
static void disregard(int number) { (void)number; }

static sighandler_t install(int number, sighandler_t handler) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, earlier;
  return sigaction(number, &action, &earlier) == 0 ? earlier.sa_handler : HANDLER_REFUSED;
}

static void serve(JNIEnv *env, int number) {
  JNI_ENTER(env);
  if (number == SIGQUIT) {
    if (options.disable_attach || !attach_answer_signal())
      threads_print(t, stdout);
  } else if (!jdk_call(t, JDK_SIGNAL_DISPATCH, (Value[]){{.i = number}}, NULL)) {
    fprintf(stderr, "Warning: %s occurred while dispatching SIG%s to its handler\n",
            class_of(t->exception)->binary_name, sigabbrev_np(number) ? sigabbrev_np(number) : "RT");
    exception_clear(t);
  }
}

static void *dispatch(void *unused) {
  (void)unused;
  pthread_setname_np(pthread_self(), "Signal Dispatch");
  for (;;) {
    while (sem_wait(&signals_posted) != 0)
      continue;
    // Attaching fails while the VM is still starting, and while the heap is full.
    void *env;
    JavaVMAttachArgs arguments = {JNI_VERSION_10, "Signal Dispatcher", thread_system_group()};
    while (jni_vm->AttachCurrentThreadAsDaemon(&jni_vm, &env, &arguments) != JNI_OK)
      usleep(RETRY_MICROS);
    int number = 1;
    while (!pending[number])
      number++;
    pending[number]--;
    serve(env, number);
  }
  return NULL;
}

void signals_start(void) {
  sem_init(&signals_posted, 0, 0);
  attach_remove_socket();
  install(SIGPIPE, disregard);
  install(SIGXFSZ, disregard);
  if (!options.reduce_signals)
    install(SIGQUIT, post);
  pthread_t dispatcher;
  int error = pthread_create(&dispatcher, NULL, dispatch, NULL);
  if (error)
    shutdown_failed_start("Cannot create a thread: %s", strerror(error));
  pthread_detach(dispatcher);
}

static bool is_shutdown_signal(int number) { return number == SIGHUP || number == SIGINT || number == SIGTERM; }

// A shell's `nohup` or `&` has said that this signal must not end the process.
static bool is_ignored(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_handler == HANDLER_IGNORE;
}

JVM_EXPORT sighandler_t JVM_RegisterSignal(jint number, sighandler_t handler) {
  if (number == SIGQUIT || number == SIGSEGV || number == SIGILL || number == SIGFPE ||
      (is_shutdown_signal(number) && options.reduce_signals))
    return HANDLER_REFUSED;
  if (is_shutdown_signal(number) && is_ignored(number))
    return HANDLER_IGNORE;
  sighandler_t earlier = install(number, handler == HANDLER_JAVA ? post : handler);
  return earlier == post ? HANDLER_JAVA : earlier;
}

JVM_EXPORT jboolean JVM_RaiseSignal(jint number) {
  if (is_shutdown_signal(number) && (options.reduce_signals || is_ignored(number)))
    return false;
  return raise(number) == 0;
}

// The name comes without "SIG".
JVM_EXPORT jint JVM_FindSignal(const char *name) {
  for (int number = 1; number < NSIG; number++)
    if (sigabbrev_np(number) && strcmp(sigabbrev_np(number), name) == 0)
      return number;
  return strcmp(name, "IO") == 0 ? SIGIO : -1;
}
