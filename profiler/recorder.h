// The process's one flight recording. Any thread may record, also while the world is stopped; no function here
// collects or waits for a safepoint. The file is a complete recording at all times, at most a second behind.
#pragma once

#include "gc/gc.h"
#include "profiler/events.h"

#include <stdatomic.h>

enum { RECORDER_MAX_FRAMES = 64, RECORDER_NAME_BYTES = 128 };

// Room for descriptions, usually on the C stack and left uninitialized. Their strings are borrowed and last only
// until the next safepoint: record them at once, or copy them with EVENTS_KEEP.
typedef struct {
#ifdef __cplusplus
  RecordedClass class_, loader_class;
#else
  RecordedClass class, loader_class;
#endif
  RecordedClassLoader loader;
} ClassParts;

typedef struct {
  ClassParts parts;
  GcName strings;
} ClassDescription;

typedef struct {
  RecordedThread thread;
  RecordedThreadGroup group;
  char name[RECORDER_NAME_BYTES], group_name[RECORDER_NAME_BYTES];
} ThreadDescription;

typedef struct {
  RecordedStackTrace trace;
  RecordedStackFrame frames[RECORDER_MAX_FRAMES];
  RecordedMethod methods[RECORDER_MAX_FRAMES];
  ClassParts holders[RECORDER_MAX_FRAMES];
  char strings[RECORDER_MAX_FRAMES * 192];
} StackDescription;

// What only the embedder knows. Any member may be NULL.
typedef struct {
  const RecordedClass *(*describe_type)(GcTypeId type, ClassDescription *room);
  const RecordedThread *(*describe_thread)(ThreadDescription *room);   // The caller; NULL if it is not the embedder's.
  const RecordedStackTrace *(*describe_stack)(StackDescription *room); // The caller's, innermost frame first.
  void (*record_statistics)(void);    // Called about once a second, and before the file is dumped or closed.
  void (*record_configuration)(void); // Called for each chunk, so that what it records outlasts `max_size_bytes`.
  void (*request_samples)(void);      // Called every `sample_interval_nanos`.
  int64_t sample_interval_nanos;
} RecorderHost;

// Call it while no recording is running, or never. `host` must last.
void recorder_set_host(const RecorderHost *host);

// The host's descriptions. Without them a type has the collector's name for it, a thread has the system's name, and
// the stack is NULL. They work with no recording too.
const RecordedClass *recorder_describe_type(GcTypeId type, ClassDescription *room);
const RecordedThread *recorder_describe_thread(ThreadDescription *room);
const RecordedStackTrace *recorder_describe_stack(StackDescription *room);

// Starts recording, the collector's events included, into `path`, or into a file with no name if that is NULL. The
// oldest chunks are dropped to stay within `max_size_bytes`, unless that is 0. The heap must exist. Returns false
// with errno set: EBUSY if a recording is running. A later failure to write is told on standard error, and ends the
// recording with the file still readable.
__attribute__((warn_unused_result)) bool recorder_start(const char *path, uint64_t max_size_bytes);

// Brings the file up to date.
void recorder_flush(void);

// The same for a process that is about to die. A signal handler may call it.
void recorder_flush_at_crash(void);

// Copies the recording so far to `path`. Returns false with errno set.
__attribute__((warn_unused_result)) bool recorder_dump(const char *path);

// Completes the file and closes it. Does nothing if no recording is running.
void recorder_stop(void);

extern atomic_bool recorder_running;
static inline bool recorder_is_running(void) { return atomic_load_explicit(&recorder_running, memory_order_relaxed); }

// The clock of all timestamps: CLOCK_MONOTONIC.
static inline int64_t recorder_now_nanos(void) { return (int64_t)gc_now_nanos(); }

// Records an event, now unless it has `start_nanos`. With no recording, the arguments are not evaluated.
//
//   RECORD(TenuringDistribution, .gc_id = id, .age = age, .size_bytes = size_bytes);
#define RECORD(Name, ...) \
  (recorder_is_running() ? recorder_write(ROW_##Name, &(Name##Event){__VA_ARGS__}.start_nanos) : (void)0)

// Takes the event by its first member.
void recorder_write(EventRow row, int64_t *event);
