// There is one recording at a time. If it is meant to end up in a file, it is written there from the start, which is
// why it outlives any death of the process. Otherwise it goes to a file with no name, and is copied when somebody asks.
//
// Leak chains and type profiles are snapshots rather than a stream, so they are added just before a dump or the end.
#include "vm/diagnostics/recording.h"

#include "gc/base/lock.h"
#include "gc/base/memory.h"
#include "profiler/text.h"
#include "vm/base/clock.h"
#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/diagnostics/leaks.h"
#include "vm/diagnostics/type_events.h"
#include "vm/diagnostics/vm_events.h"
#include "vm/runtime/threads/thread.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_MAX_SIZE_BYTES = 250 * 1024 * 1024 };

// Guards everything here. It is held across safepoints.
static Lock lock = LOCK_OF_RANK(RECORDING);
static pthread_cond_t ended = PTHREAD_COND_INITIALIZER;

static struct {
  bool open;       // Started and not yet ended, though the recorder may have given up on its file.
  uint32_t number; // Counts recordings from 1.
  RecordingArguments arguments;
  int64_t end_nanos; // 0 if it has no duration.
} current;

// Makes the name absolute, and chooses one as HotSpot does if there is none or it names a folder.
static bool complete_filename(char path[PATH_MAX]) {
  struct stat status;
  RecordingArguments made = {0};
  if (!*path || (stat(path, &status) == 0 && S_ISDIR(status.st_mode)))
    TRY(recording_arguments_parse(text_format("filename=/tenure-pid-%%p-id-%u-%%t.jfr", current.number).chars, ',',
                                  &made, console_err()));
  AUTO_FREE char *folder = *path == '/' ? NULL : get_current_dir_name();
  AUTO_FREE char *whole =
      memory_format("%s%s%s%s", folder ? folder : "", folder && *path ? "/" : "", path, made.filename);
  errno = ENAMETOOLONG;
  return snprintf(path, PATH_MAX, "%s", whole) < PATH_MAX;
}

static bool cannot_write(const char *path, FILE *out) {
  fprintf(out, "Cannot write a recording to %s: %s.\n", *path ? text_safe(path).chars : "a temporary file",
          strerror(errno));
  return false;
}

// Whether a file could be made there later. It leaves none behind.
static bool is_writable(const char *path) {
  FILE *probe = fopen(path, "wxe");
  if (!probe)
    return errno == EEXIST && access(path, W_OK) == 0;
  fclose(probe);
  return unlink(path) == 0;
}

// The other settings of -XX:FlightRecorderOptions tune HotSpot's buffers.
static void warn_of_recorder_options(FILE *out) {
  for (size_t i = 0; i < options.recorder_options.count; i++) {
    if (strstr(options.recorder_options.items[i], "stackdepth="))
      fprintf(out, "Ignoring the recorder's option stackdepth: Tenure records %d frames.\n", RECORDER_MAX_FRAMES);
    if (strstr(options.recorder_options.items[i], "repository="))
      fputs("Ignoring the recorder's option repository: a recording with no file is kept in $TMPDIR.\n", out);
  }
}

static bool open_recording(const RecordingArguments *given, FILE *out) {
  if (!options.flight_recorder) {
    fputs("Flight Recorder is disabled by -XX:-FlightRecorder.\n", out);
    return false;
  }
  warn_of_recorder_options(out);
  current.number++;
  RecordingArguments *arguments = &current.arguments;
  *arguments = *given;
  if (!*arguments->name)
    snprintf(arguments->name, sizeof arguments->name, "%u", current.number);
  if (!arguments->max_size_bytes)
    arguments->max_size_bytes = DEFAULT_MAX_SIZE_BYTES;
  char *path = arguments->filename;
  bool has_file = *path || arguments->dump_on_exit == CHOICE_YES || arguments->duration_nanos;
  bool in_place = has_file && arguments->dump_on_exit != CHOICE_NO;
  if (has_file && (!complete_filename(path) || (!in_place && !is_writable(path))))
    return cannot_write(path, out);

  vm_events_configure(arguments);
  if (!recorder_start(in_place ? path : NULL, arguments->max_size_bytes))
    return cannot_write(in_place ? path : "", out);
  current.open = true;
  current.end_nanos = arguments->duration_nanos ? recorder_now_nanos() + arguments->duration_nanos : 0;
  return true;
}

static void add_snapshots(Thread *t, bool with_leaks) {
  if (with_leaks)
    leaks_record(t);
  type_events_record_all(t);
}

static bool copy_to(Thread *t, const char *path, FILE *out) {
  thread_enter_native(t);
  bool copied = recorder_dump(path) || cannot_write(path, out);
  thread_leave_native(t);
  return copied;
}

static void close_recording(Thread *t) {
  leaks_stop(t);
  recorder_stop();
  current.open = false;
  pthread_cond_broadcast(&ended);
}

// If the copy fails, the recording goes on, so that nothing is lost.
static bool finish(Thread *t, const char *path, FILE *out) {
  add_snapshots(t, current.arguments.path_to_gc_roots == CHOICE_YES);
  TRY(!*path || copy_to(t, path, out));
  close_recording(t);
  return true;
}

static void end_after_duration(Thread *t) {
  thread_take_lock(t, &lock);
  while (current.open && current.end_nanos > recorder_now_nanos()) {
    struct timespec end = {current.end_nanos / NANOS_PER_SECOND, current.end_nanos % NANOS_PER_SECOND};
    thread_enter_native(t);
    pthread_cond_clockwait(&ended, &lock.mutex, CLOCK_MONOTONIC, &end);
    thread_leave_native(t);
  }
  if (current.open && current.end_nanos && recorder_is_running())
    finish(t, current.arguments.filename, console_err());
  lock_release(&lock);
}

// The part of starting that needs the JDK to have booted.
static void follow_program(Thread *t, FILE *out) {
  leaks_start(t, current.arguments.path_to_gc_roots == CHOICE_YES);
  if (current.end_nanos && !thread_start_service("Recording Timer", end_after_duration))
    fputs("No thread could be started to time the recording, so it has no duration.\n", out);
}

bool recording_boot(void) {
  const StringList *given = &options.start_flight_recording;
  if (given->count == 0) {
    vm_events_configure(&(RecordingArguments){0}); // The search after an OutOfMemoryError needs its descriptions.
    return true;
  }
  if (given->count > 1) {
    fputs("-XX:StartFlightRecording is given more than once, and Tenure keeps one recording at a time. "
          "`tenure leaks`, `types`, `report` and `stress` make their own.\n",
          console_err());
    return false;
  }
  const char *text = given->items[0];
  if (*text && *text != ':' && *text != '=') {
    fprintf(console_err(), "Unrecognized VM option 'StartFlightRecording%s'\n", text_safe(text).chars);
    return false;
  }
  RecordingArguments arguments;
  return recording_arguments_parse(text + (*text != '\0'), ',', &arguments, console_err()) &&
         open_recording(&arguments, console_err());
}

static bool booted;

void recording_booted(Thread *t) {
  thread_take_lock(t, &lock);
  booted = true;
  if (current.open)
    follow_program(t, console_err());
  lock_release(&lock);
}

void recording_exit(Thread *t) {
  thread_take_lock(t, &lock); // For good: no command may begin now.
  if (!current.open)
    return;
  add_snapshots(t, false); // Leaks were looked for earlier, while the program's frames were there.
  leaks_stop(t); // Native threads would otherwise stop in the hooks of the ledger, and hold their locks for good.
  vm_events_shutdown(t, booted);
  recorder_stop();
}

// ---- The commands, which run under the lock

static bool start(Thread *t, const RecordingArguments *arguments, FILE *out) {
  if (recorder_is_running()) {
    fprintf(out, "Recording \"%s\" is running, and Tenure keeps one at a time. Use JFR.dump or JFR.stop.\n",
            text_safe(current.arguments.name).chars);
    return false;
  }
  if (current.open)
    close_recording(t);
  TRY(open_recording(arguments, out));
  follow_program(t, out);
  fprintf(out, "Started recording %u.\n\n", current.number);
  if (*current.arguments.filename)
    fprintf(out, "The result will be written to:\n\n%s\n", text_safe(current.arguments.filename).chars);
  else
    fprintf(out, "Use jcmd %d JFR.dump filename=FILEPATH to copy recording data to file.\n", getpid());
  return true;
}

static bool is_running(const RecordingArguments *arguments, FILE *out) {
  const char *name = arguments->name;
  if (!recorder_is_running())
    fputs("No recording is running. Use JFR.start to start one.\n", out);
  else if (*name && strcmp(name, current.arguments.name) != 0 &&
           strcmp(name, text_format("%u", current.number).chars) != 0)
    fprintf(out, "Could not find %s. Use JFR.check to see the recording's name.\n", text_safe(name).chars);
  else
    return true;
  return false;
}

static void print_outcome(const char *verb, const char *path, FILE *out) {
  fprintf(out, "%s recording \"%s\"", verb, text_safe(current.arguments.name).chars);
  struct stat status;
  if (stat(path, &status) == 0)
    fprintf(out, ", %s written to:\n\n%s\n", text_bytes(status.st_size).chars, text_safe(path).chars);
  else
    fputs(".\n", out);
}

// The file that a command names, or else the recording's own. Empty if there is neither, unless one is `needed`.
static bool choose_path(const RecordingArguments *arguments, bool needed, char path[PATH_MAX], FILE *out) {
  memcpy(path, *arguments->filename ? arguments->filename : current.arguments.filename, PATH_MAX);
  return (!*path && !needed) || complete_filename(path) || cannot_write(path, out);
}

static bool dump(Thread *t, const RecordingArguments *arguments, FILE *out) {
  char path[PATH_MAX];
  TRY(is_running(arguments, out) && choose_path(arguments, true, path, out));
  add_snapshots(t, arguments->path_to_gc_roots != CHOICE_NO);
  TRY(copy_to(t, path, out));
  print_outcome("Dumped", path, out);
  return true;
}

static bool stop(Thread *t, const RecordingArguments *arguments, FILE *out) {
  char path[PATH_MAX];
  TRY(is_running(arguments, out) && choose_path(arguments, false, path, out) && finish(t, path, out));
  print_outcome("Stopped", path, out);
  return true;
}

static bool check(Thread *, const RecordingArguments *arguments, FILE *out) {
  TRY(is_running(arguments, out));
  fprintf(out, "Recording %u: name=%s (running)\n", current.number, text_safe(current.arguments.name).chars);
  return true;
}

static bool run(Thread *t, bool (*command)(Thread *, const RecordingArguments *, FILE *), const char *text, FILE *out) {
  RecordingArguments arguments;
  TRY(recording_arguments_parse(text, ' ', &arguments, out));
  thread_take_lock(t, &lock);
  bool done = command(t, &arguments, out);
  lock_release(&lock);
  return done;
}

bool recording_start(Thread *t, const char *text, FILE *out) { return run(t, start, text, out); }
bool recording_dump(Thread *t, const char *text, FILE *out) { return run(t, dump, text, out); }
bool recording_stop(Thread *t, const char *text, FILE *out) { return run(t, stop, text, out); }
bool recording_check(Thread *t, const char *text, FILE *out) { return run(t, check, text, out); }
