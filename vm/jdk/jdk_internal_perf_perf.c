// The JDK's own performance counters. Each is an ordinary buffer in the heap, and texts also go to the file that other
// processes read. Attaching maps the file of any JVM.
#include "vm/base/clock.h"
#include "vm/diagnostics/perf_data.h"
#include "vm/jni/functions.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/throw.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// createLong(String name, int variability, int units, long value)
OBJECT_BUILTIN(create_long) {
  Handle bytes = handle_new(&scope);
  TRY(array_new_primitive(t, TYPE_BYTE, sizeof(int64_t), bytes));
  *(int64_t *)gc_array_elements(handle_get(bytes)) = arguments[4].j;
  return jdk_call(t, JDK_BYTE_BUFFER_WRAP, &(Value){.l = bytes}, &(Value){.l = out});
}

// createByteArray(String name, int variability, int units, byte[] value, int room)
OBJECT_BUILTIN(create_text) {
  if (arguments[1].ref == GC_NULL || arguments[4].ref == GC_NULL)
    return throw_null_pointer(t);
  AUTO_FREE char *name = string_to_utf8(arguments[1].ref);
  AUTO_FREE char *text = memory_format("%.*s", gc_array_length(arguments[4].ref), (char *)array_data(arguments[4].ref));
  if (perf_data_is_wanted())
    perf_data_add_text(name, text);
  return jdk_call(t, JDK_BYTE_BUFFER_WRAP, &(Value){.l = builtin_handle(&arguments[4])}, &(Value){.l = out});
}

// Returns MAP_FAILED if it cannot.
static void *map_file(int32_t pid, struct stat *status) {
  AUTO_FREE char *pattern = memory_format("/tmp/hsperfdata_*/%d", pid ? pid : getpid());
  glob_t found;
  int file = glob(pattern, 0, NULL, &found) == 0
                 ? open(found.gl_pathv[0], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                 : -1;
  globfree(&found);
  if (file < 0)
    return MAP_FAILED;
  void *start = fstat(file, status) == 0 ? mmap(NULL, status->st_size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  return start;
}

static bool attach_to(Thread *t, int32_t pid, Handle out) {
  struct stat status;
  thread_enter_native(t);
  void *start = map_file(pid, &status);
  thread_leave_native(t);
  return start == MAP_FAILED ? throw_new(t, JDK_ILLEGAL_ARGUMENT_EXCEPTION, "Could not map vmid to user Name")
                             : jni_direct_buffer_new(t, start, status.st_size, out);
}

// attach(String user, int pid, int mode), and later attach0(int pid). The caller is 0.
OBJECT_BUILTIN(attach_as_user) { return attach_to(t, arguments[2].i, out); }
OBJECT_BUILTIN(attach) { return attach_to(t, arguments[1].i, out); }

// Java passes only what `attach` gave it.
BUILTIN(detach) {
  Handle buffer = builtin_handle(&arguments[1]);
  munmap((void *)field_get_long(buffer, JDK_BUFFER_ADDRESS), field_get_int(buffer, JDK_BUFFER_CAPACITY));
  return true;
}

PURE_BUILTIN(counter, j, clock_monotonic_nanos())
PURE_BUILTIN(frequency, j, NANOS_PER_SECOND)

BUILTINS(perf, "jdk/internal/perf/Perf", {"registerNatives", NULL, builtin_nothing}, {"createLong", NULL, create_long},
         {"createByteArray", NULL, create_text}, {"detach", NULL, detach}, {"highResCounter", NULL, counter},
         {"highResFrequency", NULL, frequency});
BUILTINS_IN(perf_17, RELEASES(17, 17), "jdk/internal/perf/Perf", {"attach", NULL, attach_as_user});
BUILTINS_IN(perf_21, SINCE(21), "jdk/internal/perf/Perf", {"attach0", NULL, attach});
