// Events are few, a few hundred a second, so every thread encodes its own under one lock, into the one writer. A thread
// of the recorder's flushes that each second and asks the host for samples in between.
//
// Nothing that holds `writing` calls the host or the collector, so it can be taken anywhere, in a collection too.
#include "profiler/recorder.h"

#include "gc/base/lock.h"
#include "jfr/format.h"
#include "jfr/writer.h"
#include "profiler/gc_events.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { FLUSH_INTERVAL_NANOS = JFR_NANOS_PER_SECOND };
enum { CRASH_LOCK_TRIES = 500, CRASH_LOCK_PAUSE_NANOS = 1000000 };

atomic_bool recorder_running;

static const RecorderHost *host = &(const RecorderHost){0};

// Orders starting and stopping, and guards the next three.
static Lock control = LOCK_OF_RANK(RECORDER_CONTROL);
static bool has_thread;
static pthread_t thread;
static sem_t stop_signal;

static Lock writing = LOCK_OF_RANK(RECORDER_WRITING);
static JfrWriter *writer; // Not NULL exactly while `recorder_running`.

void recorder_set_host(const RecorderHost *new_host) { host = new_host; }

const RecordedClass *recorder_describe_type(GcTypeId type, ClassDescription *room) {
  if (host->describe_type)
    return host->describe_type(type, room);
  room->strings = gc_type_name(type);
  room->parts.class = (RecordedClass){.name = room->strings.text};
  return &room->parts.class;
}

const RecordedThread *recorder_describe_thread(ThreadDescription *room) {
  const RecordedThread *known = host->describe_thread ? host->describe_thread(room) : NULL;
  if (known)
    return known;
  bool named = pthread_getname_np(pthread_self(), room->name, sizeof room->name) == 0;
  room->thread = (RecordedThread){.os_name = named ? room->name : NULL, .os_id = gettid()};
  return &room->thread;
}

const RecordedStackTrace *recorder_describe_stack(StackDescription *room) {
  return host->describe_stack ? host->describe_stack(room) : NULL;
}

static void record_configuration(void) {
  gc_events_record_configuration();
  if (host->record_configuration)
    host->record_configuration();
}

static void record_statistics(void) {
  gc_events_record_statistics();
  if (host->record_statistics)
    host->record_statistics();
}

// The caller holds `writing`, here and in the next function.
static void close_writer(void) {
  recorder_running = false;
  jfr_writer_close(writer);
  writer = NULL;
}

static void give_up(void) {
  fprintf(stderr, "tenure: the flight recording has stopped, because it cannot be written: %s\n", strerror(errno));
  close_writer();
}

void recorder_write(EventRow row, int64_t *event) {
  if (*event == 0)
    *event = recorder_now_nanos();
  int saved_errno = errno; // The caller may be between a system call and the code that reads its error.
  bool in_new_chunk = false;
  lock_take(&writing);
  if (writer) {
    uint64_t chunk_count = jfr_writer_chunk_count(writer);
    if (jfr_writer_add(writer, &events_schema()->types[row], event))
      in_new_chunk = jfr_writer_chunk_count(writer) != chunk_count;
    else
      give_up();
  }
  lock_release(&writing);
  // A configuration that fills a chunk by itself must not go on filling them.
  if (in_new_chunk && row != ROW_JVMInformation)
    record_configuration();
  errno = saved_errno;
}

void recorder_flush(void) {
  lock_take(&writing);
  if (writer && !jfr_writer_flush(writer))
    give_up();
  lock_release(&writing);
}

void recorder_flush_at_crash(void) {
  // If the lock never comes free, this thread crashed holding it, and the last flush has to do.
  for (int tries = 0; tries < CRASH_LOCK_TRIES && recorder_is_running(); tries++) {
    if (lock_try(&writing)) {
      if (writer)
        jfr_writer_flush(writer);
      return; // The lock stays taken, so that the process does not die in the middle of another thread's flush.
    }
    nanosleep(&(struct timespec){.tv_nsec = CRASH_LOCK_PAUSE_NANOS}, NULL);
  }
}

// Returns false if it is told to stop.
static bool sleep_for(int64_t nanos) {
  int64_t end_nanos = recorder_now_nanos() + nanos;
  struct timespec end = {end_nanos / JFR_NANOS_PER_SECOND, end_nanos % JFR_NANOS_PER_SECOND};
  return sem_clockwait(&stop_signal, CLOCK_MONOTONIC, &end) != 0;
}

static void *run_periodic_work(void *unused) {
  pthread_setname_np(pthread_self(), "Flight Recorder");
  int64_t interval_nanos = host->request_samples ? host->sample_interval_nanos : FLUSH_INTERVAL_NANOS;
  int64_t flushed_nanos = 0; // So that even a run killed in its first second leaves something.
  while (sleep_for(interval_nanos) && recorder_is_running()) {
    if (host->request_samples)
      host->request_samples();
    if (recorder_now_nanos() + interval_nanos > flushed_nanos + FLUSH_INTERVAL_NANOS) {
      flushed_nanos = recorder_now_nanos();
      record_statistics();
      recorder_flush();
    }
  }
  return unused;
}

// The caller holds `control`, here and in the next two functions.
static bool start_thread(void) {
  sem_init(&stop_signal, 0, 0);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before); // The program's signals are for its own threads.
  int error = pthread_create(&thread, NULL, run_periodic_work, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  errno = error;
  has_thread = error == 0;
  return has_thread;
}

static void stop(void) {
  if (has_thread) {
    sem_post(&stop_signal);
    pthread_join(thread, NULL);
    sem_destroy(&stop_signal);
    has_thread = false;
  }
  gc_events_stop();
  if (recorder_is_running())
    record_statistics();
  recorder_flush();
  lock_take(&writing);
  if (writer)
    close_writer();
  lock_release(&writing);
}

static bool start(const char *path, uint64_t max_size_bytes) {
  if (recorder_is_running()) {
    errno = EBUSY;
    return false;
  }
  stop(); // A recording that gave up has left its thread behind.
  JfrWriter *opened = jfr_writer_open(path, events_schema(), max_size_bytes);
  if (!opened)
    return false;
  lock_take(&writing);
  writer = opened;
  recorder_running = true;
  lock_release(&writing);
  gc_events_start();
  record_configuration();
  if (start_thread())
    return true;
  int error = errno;
  stop();
  errno = error;
  return false;
}

bool recorder_start(const char *path, uint64_t max_size_bytes) {
  lock_take(&control);
  bool started = start(path, max_size_bytes);
  lock_release(&control);
  return started;
}

void recorder_stop(void) {
  lock_take(&control);
  stop();
  lock_release(&control);
}

bool recorder_dump(const char *path) {
  record_statistics();
  recorder_flush();
  lock_take(&writing);
  errno = ENODATA;
  bool copied = writer && jfr_writer_copy(writer, path);
  lock_release(&writing);
  return copied;
}
