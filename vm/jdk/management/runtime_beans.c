// The way in to java.lang.management, and the natives of the runtime and class loading beans.
//
// The JDK's library passes most of its natives on to a table of functions that it gets from the VM. The layout of that
// table differs between builds of the JDK, so Tenure serves those natives as builtins instead. Any native that is left
// reaches the table, where every entry throws an exception that names it.
#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/diagnostics/heap_dump.h"
#include "vm/interpreter/code_cache.h"
#include "vm/jni/entry.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"

#include <unistd.h>

enum { INTERFACE_VERSION = 0x20040000, GET_VERSION_ENTRY = 2, ENTRY_COUNT = 48 };

static jlong get_version(void) { return INTERFACE_VERSION; }

JVM_EXPORT void *JVM_GetManagement(jint version) {
  static jlong (*const table[ENTRY_COUNT])(void) = {[0 ... GET_VERSION_ENTRY - 1] = jni_refuse,
                                                    [GET_VERSION_ENTRY] = get_version,
                                                    [GET_VERSION_ENTRY + 1 ... ENTRY_COUNT - 1] = jni_refuse};
  return version <= INTERFACE_VERSION ? (void *)table : NULL;
}

BUILTIN(declare_support) {
  static const JdkField supported[] = {JDK_SUPPORTS_OWN_CPU_TIME,     JDK_SUPPORTS_OTHERS_CPU_TIME,
                                       JDK_SUPPORTS_MONITOR_USAGE,    JDK_SUPPORTS_SYNCHRONIZER_USAGE,
                                       JDK_SUPPORTS_ALLOCATED_MEMORY, JDK_SUPPORTS_CONTENTION,
                                       JDK_SUPPORTS_COMPILATION_TIME, JDK_SUPPORTS_COMMANDS};
  GcRef statics = class_mirror(jdk_loaded_class(JDK_VM_MANAGEMENT));
  for (size_t i = 0; i < sizeof supported / sizeof *supported; i++)
    field_set_boolean((Handle){&statics}, supported[i], true);
  return true;
}

PURE_BUILTIN(always_measured, i, true)
PURE_BUILTIN(contention_is_measured, i, threads_are_timed)
PURE_BUILTIN(compilation_millis, j, code_cache_optimizing_nanos / NANOS_PER_MILLI)
PURE_BUILTIN(loaded_classes, j, (int64_t)loader_class_counts().loaded)
PURE_BUILTIN(unloaded_classes, j, (int64_t)loader_class_counts().unloaded)
PURE_BUILTIN(logs_classes, i, log_is_enabled(LOG_CLASS_LOAD))
PURE_BUILTIN(logs_collections, i, log_is_enabled(LOG_GC))
PURE_BUILTIN(process_id, i, getpid())
PURE_BUILTIN(start_millis, j, (clock_epoch_nanos() - log_uptime_nanos()) / NANOS_PER_MILLI)
PURE_BUILTIN(uptime_millis, j, log_uptime_nanos() / NANOS_PER_MILLI)
PURE_BUILTIN(started_threads, j, (int64_t)threads_count().started)
PURE_BUILTIN(live_threads, i, (int32_t)threads_count().live)
PURE_BUILTIN(peak_threads, i, (int32_t)threads_count().peak)
PURE_BUILTIN(daemon_threads, i, (int32_t)threads_count().daemons)

BUILTINS(vm, "sun/management/VMManagementImpl", {"initOptionalSupportFields", NULL, declare_support},
         {"isThreadCpuTimeEnabled", NULL, always_measured}, {"isThreadAllocatedMemoryEnabled", NULL, always_measured},
         {"isThreadContentionMonitoringEnabled", NULL, contention_is_measured},
         {"getTotalCompileTime", NULL, compilation_millis}, {"getTotalClassCount", NULL, loaded_classes},
         {"getUnloadedClassCount", NULL, unloaded_classes}, {"getVerboseClass", NULL, logs_classes},
         {"getVerboseGC", NULL, logs_collections}, {"getProcessId", NULL, process_id},
         {"getStartupTime", NULL, start_millis}, {"getUptime0", NULL, uptime_millis},
         {"getTotalThreadCount", NULL, started_threads}, {"getLiveThreadCount", NULL, live_threads},
         {"getPeakThreadCount", NULL, peak_threads}, {"getDaemonThreadCount", NULL, daemon_threads});

BUILTIN(set_verbose_class) {
  log_set_enabled(LOG_CLASS_LOAD, arguments[0].i);
  log_set_enabled(LOG_CLASS_UNLOAD, arguments[0].i);
  return true;
}

BUILTIN(set_verbose_gc) {
  log_set_enabled(LOG_GC, arguments[1].i);
  return true;
}

// dumpHeap0(String path, boolean live)
BUILTIN(dump_heap) {
  if (arguments[1].ref == GC_NULL)
    return throw_null_pointer(t);
  AUTO_FREE char *path = text_join_surrogates(string_to_utf8(arguments[1].ref));
  int error = heap_dump_write(t, &(HeapDumpRequest){path, .with_garbage = !arguments[2].i}, &(uint64_t){0});
  return error == 0 || throw_new(t, JDK_IO_EXCEPTION, "%s", strerror(error));
}

BUILTINS(class_loading, "sun/management/ClassLoadingImpl", {"setVerboseClass", NULL, set_verbose_class});
BUILTINS(memory, "sun/management/MemoryImpl", {"setVerboseGC", NULL, set_verbose_gc});
BUILTINS(diagnostic, "com/sun/management/internal/HotSpotDiagnostic", {"dumpHeap0", NULL, dump_heap});
