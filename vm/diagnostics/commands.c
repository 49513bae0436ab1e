// One table of commands, with HotSpot's names and output. Each gets the rest of the line as its arguments.
#include "vm/diagnostics/commands.h"

#include "profiler/text.h"
#include "vm/base/java_home.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/base/version.h"
#include "vm/diagnostics/gzip.h"
#include "vm/diagnostics/recording.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/threads/thread_dump.h"
#include "vm/runtime/upcalls.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static bool print_threads(Thread *t, const char *, FILE *out) { // Its arguments ask HotSpot for more detail.
  threads_print(t, out);
  return true;
}

static bool collect(Thread *t, const char *arguments, FILE *out) {
  if (*arguments) {
    fputs("GC.run takes no arguments.\n", out);
    return false;
  }
  gc_collect(&t->mutator, GC_FULL, GC_CAUSE_EXPLICIT);
  return true;
}

// The arguments of the commands that write a heap, a histogram or the threads. A text that was not given is empty.
typedef struct {
  bool all, overwrite;
  char path[PATH_MAX], value[PATH_MAX];
} Arguments;

// Whether `word` is the switch, alone or with a truth value, and `usage` names it.
static bool read_switch(const char *word, const char *name, const char *usage, bool *value) {
  TRY(strncmp(word, name, strlen(name)) == 0 && strstr(usage, name));
  const char *rest = word + strlen(name);
  *value = !*rest || strcasecmp(rest, "=true") == 0;
  return *value || strcasecmp(rest, "=false") == 0;
}

// Takes the switches and the FILE that `usage` shows, and one `option` with a value. Prints the usage if it fails.
static bool read_arguments(const char *text, const char *usage, const char *option, Arguments *given, FILE *out) {
  bool valid = true;
  for (char word[PATH_MAX]; valid && *text && (valid = recording_arguments_next_word(&text, ' ', word));) {
    if (strncmp(word, option, strlen(option)) == 0)
      memcpy(given->value, word, sizeof word);
    else if ((word[0] != '-' || !word[1]) && !*given->path)
      memcpy(given->path, word, sizeof word);
    else
      valid =
          read_switch(word, "-all", usage, &given->all) || read_switch(word, "-overwrite", usage, &given->overwrite);
  }
  AUTO_FREE char *path = options_expand_pid(given->path);
  valid &= snprintf(given->path, PATH_MAX, "%s", path) < PATH_MAX && !*path == !strstr(usage, "FILE");
  if (!valid)
    fprintf(out, "Usage: %s\n", usage);
  return valid;
}

// ---- GC.heap_dump

bool commands_dump_heap(Thread *t, HeapDumpRequest request, const char *gzip_level, FILE *out) {
  if (gzip_level && (gzip_level[0] < '1' || gzip_level[0] > '0' + GZIP_BEST_LEVEL || gzip_level[1])) {
    fprintf(out, "Compression level out of range (1-9): %s\n", text_safe(gzip_level).chars);
    return false;
  }
  request.gzip_level = gzip_level ? gzip_level[0] - '0' : 0;
  fprintf(out, "Dumping heap to %s ...\n", text_safe(request.path).chars);
  uint64_t size_bytes;
  int error = heap_dump_write(t, &request, &size_bytes);
  if (error)
    fprintf(out, "Unable to create %s: %s\n", text_safe(request.path).chars, strerror(error));
  else
    fprintf(out, "Heap dump file created [%" PRIu64 " bytes]\n", size_bytes);
  return !error;
}

#define HEAP_DUMP_ARGUMENTS " [-all] [-gz=LEVEL] [-overwrite] FILE"

static bool dump_heap(Thread *t, const char *arguments, FILE *out) {
  Arguments given = {0};
  TRY(read_arguments(arguments, "GC.heap_dump" HEAP_DUMP_ARGUMENTS, "-gz=", &given, out));
  const char *path =
      given.path + (strncmp(given.path, "filename=", strlen("filename=")) == 0 ? strlen("filename=") : 0);
  HeapDumpRequest request = {path, .with_garbage = given.all, .overwrite = given.overwrite};
  return commands_dump_heap(t, request, *given.value ? given.value + strlen("-gz=") : NULL, out);
}

// ---- GC.class_histogram

typedef struct {
  const Class *class;
  uint64_t instances, bytes;
} HistogramRow;

typedef struct {
  GcObjectVisitor visitor;
  HistogramRow *rows; // By class id.
} Histogram;

static void count_object(GcObjectVisitor *self, GcRef object) {
  const Class *class = class_of(object);
  HistogramRow *row = &((Histogram *)self)->rows[class->id];
  *row = (HistogramRow){class, row->instances + 1, row->bytes + gc_object_size_bytes(object)};
}

static int compare_rows(const void *a, const void *b) {
  const HistogramRow *left = a, *right = b;
  if (left->bytes != right->bytes)
    return left->bytes > right->bytes ? -1 : 1;
  return left->bytes ? strcmp(left->class->binary_name, right->class->binary_name) : 0;
}

bool commands_print_histogram(Thread *t, bool with_garbage, FILE *out) {
  if (!with_garbage)
    gc_collect(&t->mutator, GC_FULL, GC_CAUSE_INSPECTION);
  threads_stop(t);
  size_t count = gc_type_id_limit();
  AUTO_FREE HistogramRow *rows = memory_allocate(count, sizeof *rows);
  if (!(with_garbage ? gc_walk_heap_and_garbage : gc_walk_heap)(&(Histogram){{count_object}, rows}.visitor)) {
    threads_resume(t);
    fputs("The system has no memory to spare for a histogram.\n", out);
    return false;
  }
  qsort(rows, count, sizeof *rows, compare_rows);

  fputs(" num     #instances         #bytes  class name\n----------------------------------------------\n", out);
  HistogramRow total = {0};
  for (size_t i = 0; i < count && rows[i].instances > 0; i++) {
    fprintf(out, "%4zu: %13" PRIu64 " %14" PRIu64 "  %s\n", i + 1, rows[i].instances, rows[i].bytes,
            text_safe(rows[i].class->binary_name).chars);
    total.instances += rows[i].instances;
    total.bytes += rows[i].bytes;
  }
  threads_resume(t);
  fprintf(out, "Total %13" PRIu64 " %14" PRIu64 "\n", total.instances, total.bytes);
  return true;
}

static bool print_histogram(Thread *t, const char *arguments, FILE *out) {
  Arguments given = {0};
  return read_arguments(arguments, "GC.class_histogram [-all]", "-parallel=", &given, out) &&
         commands_print_histogram(t, given.all, out);
}

// ---- What the VM is

static bool print_version(Thread *, const char *, FILE *out) {
  return fprintf(out, TENURE_VM_NAME " version " TENURE_VERSION "\nJDK %d\n", jdk_release.number) > 0;
}
static bool print_uptime(Thread *, const char *, FILE *out) {
  return fprintf(out, "%.3f s\n", (double)log_uptime_nanos() / 1e9) > 0;
}

static bool print_command_line(Thread *, const char *, FILE *out) {
  const char *command = options_property("sun.java.command"), *class_path = options_property("java.class.path");
  fputs("VM Arguments:\njvm_args:", out);
  for (size_t i = 0; i < options.arguments.count; i++)
    fprintf(out, " %s", options.arguments.items[i]);
  return fprintf(out, "\njava_command: %s\njava_class_path (initial): %s\n", command ? command : "<unknown>",
                 class_path ? class_path : "<not set>") > 0;
}

// ---- Those that the class library serves

static bool is_in_release(JdkMethod method, FILE *out) {
  if (!jdk_has_method(method))
    fputs("The program's JDK is too old for this command.\n", out);
  return jdk_has_method(method);
}

static bool run_java(Thread *t, const char *module, JdkMethod method, FILE *out) {
  return is_in_release(method, out) && agents_run_for_tool(t, module, method, NULL, out);
}

#define THREAD_DUMP_ARGUMENTS " [-format=plain|json] [-overwrite] FILE"

static bool dump_threads(Thread *t, const char *arguments, FILE *out) {
  Arguments given = {.value = "-format=plain"};
  TRY(read_arguments(arguments, "Thread.dump_to_file" THREAD_DUMP_ARGUMENTS, "-format=", &given, out));
  bool is_json = strcmp(given.value, "-format=json") == 0;
  if (!is_json && strcmp(given.value, "-format=plain") != 0) {
    fputs("Usage: Thread.dump_to_file" THREAD_DUMP_ARGUMENTS "\n", out);
    return false;
  }
  JdkMethod method = is_json ? JDK_DUMP_THREADS_AS_JSON : JDK_DUMP_THREADS;
  TRY(is_in_release(method, out));
  struct stat status; // Java makes a new file, or says that there is one.
  if (given.overwrite && strcmp(given.path, "-") != 0 && lstat(given.path, &status) == 0 && S_ISREG(status.st_mode))
    unlink(given.path);
  return agents_run_for_tool(t, "java.base", method, given.path, out);
}

// The agent takes whole names of properties, with commas between them.
static bool start_remote_agent(Thread *t, const char *arguments, FILE *out) {
  AUTO_FREE char *properties = NULL;
  size_t size_bytes;
  FILE *list = memory_stream(&properties, &size_bytes);
  bool is_whole = true;
  for (char word[PATH_MAX]; *arguments && (is_whole = recording_arguments_next_word(&arguments, ' ', word));)
    fprintf(list, "%scom.sun.management.%s", ftell(list) > 0 ? "," : "", word);
  fclose(list);
  if (!is_whole)
    fputs("Usage: ManagementAgent.start NAME=VALUE...\n", out);
  return is_whole && agents_run_for_tool(t, "jdk.management.agent", JDK_MANAGEMENT_START_REMOTE, properties, out);
}

// ---- The table

static const struct {
  const char *name, *arguments;
  bool (*run)(Thread *t, const char *arguments, FILE *out); // If it is NULL, the method of the module is called.
  JdkMethod method;
  const char *module;
} commands[] = {
    {"GC.class_histogram", " [-all]", .run = print_histogram},
    {"GC.heap_dump", HEAP_DUMP_ARGUMENTS, .run = dump_heap},
    {"GC.run", "", .run = collect},
    {"JFR.check", "", .run = recording_check},
    {"JFR.dump", " [filename=FILE] [path-to-gc-roots=false]", .run = recording_dump},
    {"JFR.start", " [filename=FILE] [duration=30s] [maxsize=100m] [settings=profile] [path-to-gc-roots=true]",
     .run = recording_start},
    {"JFR.stop", " [filename=FILE]", .run = recording_stop},
    {"ManagementAgent.start", " jmxremote.port=N [jmxremote.NAME=VALUE]...", .run = start_remote_agent},
    {"ManagementAgent.start_local", "", .method = JDK_MANAGEMENT_START_LOCAL, .module = "jdk.management.agent"},
    {"ManagementAgent.status", "", .method = JDK_MANAGEMENT_STATUS, .module = "jdk.management.agent"},
    {"ManagementAgent.stop", "", .method = JDK_MANAGEMENT_STOP, .module = "jdk.management.agent"},
    {"Thread.dump_to_file", THREAD_DUMP_ARGUMENTS, .run = dump_threads},
    {"Thread.print", "", .run = print_threads},
    {"Thread.vthread_pollers", "", .method = JDK_PRINT_POLLERS, .module = "java.base"},
    {"Thread.vthread_scheduler", "", .method = JDK_PRINT_SCHEDULER, .module = "java.base"},
    {"VM.command_line", "", .run = print_command_line},
    {"VM.system_properties", "", .method = JDK_SYSTEM_PROPERTIES_AS_BYTES, .module = "java.base"},
    {"VM.uptime", "", .run = print_uptime},
    {"VM.version", "", .run = print_version},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

const char *commands_name(size_t index) { return index < COMMAND_COUNT ? commands[index].name : NULL; }

bool commands_run(Thread *t, const char *line, FILE *out) {
  char name[PATH_MAX] = "";
  line += strspn(line, " ");
  bool whole = recording_arguments_next_word(&line, ' ', name);
  for (size_t i = 0; whole && i < COMMAND_COUNT; i++)
    if (strcmp(name, commands[i].name) == 0)
      return commands[i].run ? commands[i].run(t, line, out) : run_java(t, commands[i].module, commands[i].method, out);

  if (*name && strcmp(name, "help") != 0) {
    fprintf(out, "Unknown diagnostic command %s; try help.\n", text_safe(name).chars);
    return false;
  }
  fputs("The following commands are available:\n", out);
  for (size_t i = 0; i < COMMAND_COUNT; i++)
    fprintf(out, "%s%s\n", commands[i].name, commands[i].arguments);
  return true;
}
