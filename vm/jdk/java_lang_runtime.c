// What java.lang.Runtime and System ask of the VM: memory, processors and clocks.
#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/base/options.h"
#include "vm/jdk/leaves/leaf_support.h"
#include "vm/jni/entry.h"
#include "vm/runtime/heap/heap.h"

JVM_EXPORT void JVM_GC(void) {
  JNI_ENTER(&thread_current()->env);
  if (!options.disable_explicit_gc)
    gc_collect(&t->mutator, GC_FULL, GC_CAUSE_EXPLICIT);
  heap_settle(t, GC_NULL);
}

JVM_EXPORT jlong JVM_TotalMemory(void) { return (jlong)gc_usage().committed_bytes; }
JVM_EXPORT jlong JVM_MaxMemory(void) { return (jlong)gc_usage().max_bytes; }

JVM_EXPORT jlong JVM_FreeMemory(void) {
  GcUsage usage = gc_usage();
  return (jlong)(usage.committed_bytes - usage.used_bytes);
}

// The milliseconds since the whole heap was last traced.
JVM_EXPORT jlong JVM_MaxObjectInspectionAge(void) {
  uint64_t last_nanos = gc_statistics().last_full_end_nanos;
  return (last_nanos ? (jlong)(gc_now_nanos() - last_nanos) : log_uptime_nanos()) / NANOS_PER_MILLI;
}

JVM_EXPORT jint JVM_ActiveProcessorCount(void) {
  if (options.processor_count > 0 && options.processor_count <= INT32_MAX)
    return (jint)options.processor_count;
  return (jint)gc_processor_count();
}

JVM_EXPORT jboolean JVM_IsUseContainerSupport(void) { return options.container_support; }
JVM_EXPORT jboolean JVM_SupportsCX8(void) { return true; }

JVM_EXPORT jlong JVM_CurrentTimeMillis(JNIEnv *, jclass) { return clock_epoch_nanos() / NANOS_PER_MILLI; }
JVM_EXPORT jlong JVM_NanoTime(JNIEnv *, jclass) { return clock_monotonic_nanos(); }

PURE_LEAF(current_millis, j, JVM_CurrentTimeMillis(NULL, NULL))
PURE_LEAF(nano_time, j, JVM_NanoTime(NULL, NULL))

LEAVES(system, RELEASES(17, 25), "java/lang/System", {"currentTimeMillis", NULL, current_millis},
       {"nanoTime", NULL, nano_time});

// The nanoseconds since `offset_seconds` after the epoch, or -1 if that moment is 2^32 seconds or more away.
JVM_EXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv *, jclass, jlong offset_seconds) {
  int64_t now = clock_epoch_nanos(), seconds = now / NANOS_PER_SECOND, limit = INT64_C(1) << 32;
  if (offset_seconds <= seconds - limit || offset_seconds >= seconds + limit)
    return -1;
  return (seconds - offset_seconds) * NANOS_PER_SECOND + now % NANOS_PER_SECOND;
}

PURE_LEAF(nano_time_adjustment, j, JVM_GetNanoTimeAdjustment(NULL, NULL, arguments[0].j))

LEAVES(vm, RELEASES(17, 25), "jdk/internal/misc/VM", {"getNanoTimeAdjustment", NULL, nano_time_adjustment});
