// Every start loads the same few hundred classes and calls the same thousand methods. The build runs an empty program
// and writes them to a list for each release, beside libjvm.so, in the order of their first calls. The helper goes down
// the list ahead of the main thread, loading each class and translating each method. After an empty line comes what it
// takes to open a jar.
//
// It links and initializes nothing, so Java code cannot tell. The list is only a hint: a line that this update of the
// JDK lacks is skipped, what the list misses is loaded when it is needed, and without a list the helper just ends.
#include "vm/jdk/head_start.h"

#include "vm/base/java_home.h"
#include "vm/base/options.h"
#include "vm/interpreter/code_cache.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/threads/thread.h"
#include "vm/runtime/throw.h"

#include <dlfcn.h>
#include <libgen.h>

static _Atomic bool ended;

static FILE *open_list(void) {
  Dl_info library;
  dladdr(&ended, &library);
  AUTO_FREE char *folder = memory_format("%s", library.dli_fname);
  AUTO_FREE char *path = memory_format("%s/boot-%u.list", dirname(folder), jdk_release.number);
  return fopen(path, "re");
}

static bool class_path_has_jar(void) {
  const char *path = options_property("java.class.path");
  return path && strstr(path, ".jar");
}

// Takes the next word from `rest`.
static Symbol next_word(const char **rest) {
  Symbol word = {*rest, (uint32_t)strcspn(*rest, " \n")};
  *rest += word.length + ((*rest)[word.length] == ' ');
  return word;
}

// A line is a class, a method's name and its descriptor. Returns whether to go on.
static bool prepare(Thread *t, const char *line) {
  if (*line == '\n')
    return class_path_has_jar();
  Class *class;
  TRY(loader_try_load(t, &boot_loader, next_word(&line), &class));
  Symbol name = next_word(&line);
  Method *method = class && class->trusted ? class_declared_method(class, name, next_word(&line)) : NULL;
  return !method || !method->bytecode || code_cache_get(t, method, &(const Code *){NULL});
}

static void help(Thread *t) {
  FILE *list = open_list();
  if (!list)
    return;
  AUTO_FREE char *line = NULL;
  for (size_t capacity = 0; !ended && getline(&line, &capacity, list) > 0 && prepare(t, line);)
    if (gc_poll_requested(&t->mutator))
      thread_poll(t);
  exception_clear(t);
  fclose(list);
}

void head_start_begin(void) {
  // An agent must see each class that loads after it.
  if (gc_processor_count() == 1 || options.stress_seed != 0 || options.java_agents.count > 0 ||
      !thread_start_service("Boot Helper", help))
    head_start_end();
}

void head_start_end(void) { ended = true; }
