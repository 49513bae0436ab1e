// A C program with hooks and signal handlers of its own, which the VM must respect. The first argument chooses what it
// does, and the rest are options. It prints what it sees, for hooks_test.sh.
#include <jni.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_OPTIONS = 16 };

static JavaVM *vm;
static JNIEnv *env;
static volatile char *page;
static volatile sig_atomic_t pipes, was_masked;

__attribute__((format(printf, 2, 0))) static jint print_hook(FILE *stream, const char *format, va_list arguments) {
  printf("[%s] ", stream == stderr ? "err" : stream == stdout ? "out" : "other");
  return vprintf(format, arguments);
}

static void abort_hook(void) { puts("abort hook"); }
static void exit_hook(jint status) { printf("exit hook %d\n", status); }
static void count_pipe(int number) { pipes += number == SIGPIPE; }

// Like most crash handlers, it leaves a fault that is not its own to the system.
static void mend_page(int number, siginfo_t *info, void *context) {
  (void)context;
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  was_masked = sigismember(&mask, SIGUSR1);
  if (info->si_addr == page)
    mprotect(info->si_addr, 1, PROT_READ | PROT_WRITE);
  else
    signal(number, SIG_DFL);
}

static jint create(char **texts, int count) {
  JavaVMOption options[MOST_OPTIONS] = {{"vfprintf", print_hook}, {"abort", abort_hook}, {"exit", exit_hook}};
  JavaVMInitArgs arguments = {JNI_VERSION_10, 3, options, JNI_FALSE};
  for (int i = 0; i < count; i++)
    options[arguments.nOptions++].optionString = texts[i];
  return JNI_CreateJavaVM(&vm, (void **)&env, &arguments);
}

static void print_property(const char *name) {
  jclass system = (*env)->FindClass(env, "java/lang/System");
  jmethodID get = (*env)->GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  jstring value = (*env)->CallStaticObjectMethod(env, system, get, (*env)->NewStringUTF(env, name));
  printf("%s is %s\n", name, value ? "set" : "not set");
}

static void print_fields(void) {
  jclass sub = (*env)->FindClass(env, "Sub");
  jobject object = (*env)->NewObject(env, sub, (*env)->GetMethodID(env, sub, "<init>", "()V"));
  printf("%d %d %d\n", (*env)->GetIntField(env, object, (*env)->GetFieldID(env, sub, "x", "I")),
         (*env)->GetStaticIntField(env, sub, (*env)->GetStaticFieldID(env, sub, "y", "I")),
         (*env)->GetStaticIntField(env, sub, (*env)->GetStaticFieldID(env, sub, "z", "I")));
}

static void use_signals(void) {
  for (int i = 0; i < 2; i++) {
    mprotect((void *)page, 1, PROT_NONE);
    *page = 1;
    raise(SIGPIPE);
  }
  printf("mended, masked %d, pipes %d\n", was_masked, pipes);
}

int main(int count, char **words) {
  setvbuf(stdout, NULL, _IONBF, 0);
  page = mmap(NULL, 2 * (size_t)getpagesize(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  struct sigaction action = {.sa_sigaction = mend_page, .sa_flags = SA_SIGINFO};
  sigaddset(&action.sa_mask, SIGUSR1);
  sigaction(SIGSEGV, &action, NULL);
  signal(SIGPIPE, count_pipe);

  jint status = create(words + 2, count - 2);
  if (status != JNI_OK) {
    printf("first try %d\n", status);
    printf("second try %d\n", create(NULL, 0));
    print_property("first");
  } else if (strcmp(words[1], "fields") == 0) {
    print_fields();
  } else if (strcmp(words[1], "signals") == 0) {
    use_signals();
  } else if (strcmp(words[1], "crash") == 0) {
    page[getpagesize()] = 1;
  } else if (strcmp(words[1], "capacity") == 0) {
    printf("%d %d\n", (*env)->EnsureLocalCapacity(env, 100), (*env)->PushLocalFrame(env, 101));
  } else if (strcmp(words[1], "fatal") == 0) {
    (*env)->FatalError(env, "as asked");
  }
  return 0;
}
