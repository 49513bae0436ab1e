// The JDK's launcher library, libjli, already knows `java`'s command line: -jar, @files, class path wildcards, source
// files. So the command loads it, expands the arguments with it as `java` does, and adds -XXaltjvm, which names the
// folder of the libjvm.so to use. The JDK installs no header for libjli; the types below are those of its jli_util.h.
#include "vm/cli/launch.h"

#include "gc/base/memory.h"
#include "vm/base/java_home.h"
#include "vm/base/version.h"
#include "vm/cli/vm_choice.h"

#include <ctype.h>
#include <dlfcn.h>
#include <err.h>
#include <langinfo.h>
#include <libgen.h>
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

static void *jli_function(void *library, const char *name) {
  void *function = library == NULL ? NULL : dlsym(library, name);
  if (function == NULL)
    errx(EXIT_FAILURE, "cannot use the JDK's launcher library: %s", dlerror());
  return function;
}

// The command is PREFIX/bin/tenure and the VM is in PREFIX/lib/tenure, in the build folder as when installed.
const char *launch_vm_folder(void) {
  static char folder[PATH_MAX + sizeof "/lib/tenure"];
  char self[PATH_MAX] = "";
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
    err(EXIT_FAILURE, "cannot find its own location in /proc/self/exe");
  snprintf(folder, sizeof folder, "%s/lib/tenure", dirname(dirname(self)));
  return folder;
}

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

// Returns the arguments for JLI_Launch, ending with NULL: the command's name, -XXaltjvm, and then the user's.
static JliList *expand_arguments(void *jli, char **arguments) {
  JliList *(*list_new)(size_t capacity) = jli_function(jli, "JLI_List_new");
  void (*list_add)(JliList *, char *element) = jli_function(jli, "JLI_List_add");
  void (*start)(jboolean has_java_arguments, jboolean no_argument_files) = jli_function(jli, "JLI_InitArgProcessing");
  jboolean (*add_variable)(JliList *, const char *name) = jli_function(jli, "JLI_AddArgsFromEnvVar");
  JliList *(*expand)(const char *argument, jboolean expand_source_option) = jli_function(jli, "JLI_PreprocessArg");

  JliList *list = list_new(16);
  list_add(list, arguments[0]);
  list_add(list, memory_format("-XXaltjvm=%s", launch_vm_folder()));
  start(JNI_FALSE, JNI_FALSE);
  add_variable(list, "JDK_JAVA_OPTIONS");
  for (char **argument = arguments + 1; *argument != NULL; argument++) {
    JliList *expansion = expand(*argument, JNI_TRUE);
    if (expansion == NULL)
      list_add(list, *argument);
    for (size_t i = 0; expansion != NULL && i < expansion->size; i++)
      list_add(list, expansion->elements[i]);
  }
  list_add(list, NULL);
  return list;
}

static bool launched;

// LeakSanitizer asks this. It cannot see into the Java heap, where the only pointers to much native memory are.
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) { return launched; }

int launch_java(char **arguments) {
  launched = true;
  const char *java_home = java_home_find();
  if (java_home == NULL)
    return EXIT_FAILURE;
  AUTO_FREE char *path = memory_format("%s/lib/libjli.so", java_home);
  void *jli = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
  JliList *list = expand_arguments(jli, arguments);
  int count = vm_choice_drop(jli, (int)list->size - 1, list->elements);
  choose_locale(list->elements + 2); // The user's.
  JliLaunch *launch = jli_function(jli, "JLI_Launch");
  return launch(count, list->elements, 0, NULL, 0, NULL, TENURE_VERSION, "0.0", "tenure", "tenure", JNI_FALSE, JNI_TRUE,
                JNI_FALSE, 0);
}
