// The JDK's launcher library, libjli, already knows `java`'s command line: -jar, @files, class path wildcards, source
// files. So the command loads it, expands the arguments with it as `java` does, and adds -XXaltjvm, which names the
// folder of the libjvm.so to use. The JDK installs no header for libjli; the types below are those of its jli_util.h.
#include "vm/cli/launch.h"

#include "vm/base/java_home.h"
#include "vm/base/version.h"
#include "vm/cli/vm_choice.h"

#include <ctype.h>
#include <dlfcn.h>
#include <err.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  char **elements;
  size_t size, capacity;
} JliList;

typedef struct {
  JliList *(*list_new)(size_t capacity);
  void (*list_add)(JliList *list, char *element);
  void (*start_arguments)(jboolean has_java_arguments, jboolean disable_argument_files);
  jboolean (*add_from_environment)(JliList *list, const char *variable);
  JliList *(*expand_argument)(const char *argument, jboolean expand_source_option); // NULL if it stands as it is.
  JliLaunch *launch;
  void *library;
} Jli;

static void *jli_function(void *library, const char *name) {
  void *function = library == NULL ? NULL : dlsym(library, name);
  if (function == NULL)
    errx(EXIT_FAILURE, "cannot use the JDK's launcher library: %s", dlerror());
  return function;
}

static Jli jli_load(const char *java_home) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/lib/libjli.so", java_home);
  void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
  return (Jli){
      .list_new = jli_function(library, "JLI_List_new"),
      .list_add = jli_function(library, "JLI_List_add"),
      .start_arguments = jli_function(library, "JLI_InitArgProcessing"),
      .add_from_environment = jli_function(library, "JLI_AddArgsFromEnvVar"),
      .expand_argument = jli_function(library, "JLI_PreprocessArg"),
      .launch = jli_function(library, "JLI_Launch"),
      .library = library,
  };
}

// The command is PREFIX/bin/tenure and the VM is in PREFIX/lib/tenure, in the build folder as when installed.
static char *vm_option(void) {
  static char option[PATH_MAX + sizeof "-XXaltjvm=/lib/tenure"];
  char prefix[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", prefix, sizeof prefix - 1);
  if (length < 0)
    err(EXIT_FAILURE, "cannot find its own location in /proc/self/exe");
  prefix[length] = '\0';
  char *slash;
  for (int level = 0; level < 2 && (slash = strrchr(prefix, '/')) != NULL; level++)
    *slash = '\0';
  snprintf(option, sizeof option, "-XXaltjvm=%s/lib/tenure", prefix);
  return option;
}

const char *launch_vm_folder(void) { return strchr(vm_option(), '=') + 1; }

static bool is_ascii(const char *text) {
  while (text != NULL && *text != '\0' && isascii(*text))
    text++;
  return text == NULL || *text == '\0';
}

// With no locale, as in most containers and under cron, JDK 17 can open no file that has an accent in its path. Where
// `java` would fail or garble an argument for that reason, the program gets a UTF-8 locale.
static void choose_locale(char *const *arguments) {
  char folder[PATH_MAX];
  bool ascii = is_ascii(getcwd(folder, sizeof folder)) && is_ascii(getenv("CLASSPATH"));
  for (; ascii && *arguments != NULL; arguments++)
    ascii = is_ascii(*arguments);
  if (!ascii && (setlocale(LC_ALL, "") == NULL || strcmp(nl_langinfo(CODESET), "ANSI_X3.4-1968") == 0))
    setenv("LC_ALL", "C.UTF-8", true);
}

static bool launched;

// LeakSanitizer asks this. It cannot see into the Java heap, where the only pointers to much native memory are.
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) { return launched; }

int launch_java(char **arguments) {
  launched = true;
  const char *java_home = java_home_find();
  if (java_home == NULL)
    return EXIT_FAILURE;
  Jli jli = jli_load(java_home);

  JliList *list = jli.list_new(16);
  jli.list_add(list, arguments[0]);
  jli.list_add(list, vm_option());
  size_t own_count = list->size;
  jli.start_arguments(JNI_FALSE, JNI_FALSE);
  jli.add_from_environment(list, "JDK_JAVA_OPTIONS");
  for (char **argument = arguments + 1; *argument != NULL; argument++) {
    JliList *expansion = jli.expand_argument(*argument, JNI_TRUE);
    if (expansion == NULL)
      jli.list_add(list, *argument);
    for (size_t i = 0; expansion != NULL && i < expansion->size; i++)
      jli.list_add(list, expansion->elements[i]);
  }
  jli.list_add(list, NULL);
  int count = vm_choice_drop(jli.library, (int)list->size - 1, list->elements);
  choose_locale(list->elements + own_count);
  return jli.launch(count, list->elements, 0, NULL, 0, NULL, TENURE_VERSION, "0.0", "tenure", "tenure", JNI_FALSE,
                    JNI_TRUE, JNI_FALSE, 0);
}
