// Files are read and not mapped: the pages of a mapping would count as our memory, and a file that shrinks would end
// the process. Streams go through zlib, which passes on what is not gzipped and joins the members of what is. It is
// loaded on first use, so that running a program does not pay for it.
#include "profiler/dumps/input.h"

#include "gc/base/memory.h"
#include "gc/memory.h"
#include "profiler/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { READ_BYTES = 128 << 10 }; // Few system calls, and still in the processor's cache.

static struct {
  __typeof__(gzdopen) *open;
  __typeof__(gzbuffer) *buffer;
  __typeof__(gzread) *read;
  __typeof__(gzerror) *error;
  __typeof__(gzclose) *close;
} zlib;

static void stop(Input *input, bool failed, char *problem) {
  free(input->problem);
  input->problem = problem;
  input->failed |= failed;
  input->limit = 0;
}

static const char *temporary_folder(void) {
  const char *folder = getenv("TMPDIR");
  return folder && folder[0] ? folder : "/tmp";
}

static void fail_to_copy(Input *input) {
  stop(input, true,
       memory_format("a gzipped or piped file needs room in %s, or in another folder that TMPDIR names: %s",
                     temporary_folder(), strerror(errno)));
}

static void start_stream(Input *input, int file) {
  if (!(input->stream = zlib.open(file, "r")))
    gc_out_of_memory(READ_BYTES);
  zlib.buffer(input->stream, READ_BYTES / 2); // It inflates straight into a target of twice that size.
  input->limit = UINT64_MAX;
}

static void open_stream(Input *input) {
  void *library = dlopen("libz.so.1", RTLD_LAZY);
  if (!library) {
    stop(input, true, memory_format("a gzipped or piped file needs zlib: %s", dlerror()));
    return;
  }
  zlib = (__typeof__(zlib)){dlsym(library, "gzdopen"), dlsym(library, "gzbuffer"), dlsym(library, "gzread"),
                            dlsym(library, "gzerror"), dlsym(library, "gzclose")};
  start_stream(input, input->file);
  AUTO_FREE char *path = memory_format("%s/tenure-XXXXXX", temporary_folder());
  input->file = mkostemp(path, O_CLOEXEC);
  if (input->file < 0 || unlink(path) != 0 || !(input->copy = fdopen(input->file, "w")))
    fail_to_copy(input);
}

Input input_again(const Input *input) {
  uint8_t *window = memory_allocate(INPUT_WINDOW_BYTES + sizeof(uint64_t), 1); // `input_decode` loads a whole word.
  return (Input){.at = window, .end = window, .window = window, .uncopied = window, .file = input->file};
}

void input_seek(Input *again, uint64_t start, uint64_t end) {
  again->at = again->end = again->window;
  again->end_position = start;
  again->limit = end;
  again->ended = false;
}

void input_leave(Input *again) {
  free(again->window);
  free(again->problem);
}

static struct {
  const char *path;
  Input input;
} waiting;

void input_put_back(Input *input, const char *path) {
  struct stat status;
  if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
    waiting = (__typeof__(waiting)){path, *input};
  else
    input_close(input);
}

Input input_open(const char *path, bool has_parts) {
  if (waiting.path && strcmp(waiting.path, path) == 0) {
    waiting.path = NULL;
    return waiting.input;
  }
  Input input = input_again(&(Input){.file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY)});
  struct stat status;
  uint8_t start[2] = {0};
  if (input.file < 0 || fstat(input.file, &status) != 0 ||
      ((S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) && pread(input.file, start, sizeof start, 0) < 0))
    stop(&input, true, memory_format("%s", strerror(errno)));
  else if (has_parts || !S_ISREG(status.st_mode) || (start[0] == 0x1f && start[1] == 0x8b))
    open_stream(&input);
  else
    input.limit = status.st_size;
  return input;
}

void input_close(Input *input) {
  if (input->stream)
    zlib.close(input->stream);
  if (input->copy)
    fclose(input->copy);
  else if (input->file >= 0)
    close(input->file);
  input_leave(input);
}

static void copy_taken(Input *input) {
  size_t size_bytes = input->at - input->uncopied;
  if (input->copy && !input->failed && fwrite_unlocked(input->uncopied, 1, size_bytes, input->copy) != size_bytes)
    fail_to_copy(input);
  input->uncopied = input->at;
}

void input_flush(Input *input) {
  copy_taken(input);
  if (input->copy && fflush(input->copy) != 0)
    fail_to_copy(input);
}

void input_continue(Input *input, const char *path) {
  int file = open(path, O_RDONLY);
  if (file < 0) {
    stop(input, true, memory_format("%s: %s", text_safe(path).chars, strerror(errno)));
    return;
  }
  copy_taken(input);
  input->dropped_bytes += input->end - input->at;
  input->at = input->uncopied = input->end;
  input->ended = false;
  zlib.close(input->stream);
  start_stream(input, file);
}

static bool read_more(Input *input) {
  uint8_t *end = input->window + (input->end - input->window);
  size_t room = gc_min(READ_BYTES, input->window + INPUT_WINDOW_BYTES - end);
  room = gc_min(room, gc_less(input->limit, input->end_position));
  if (room == 0)
    return false;
  ssize_t count =
      input->stream ? zlib.read(input->stream, end, room) : pread(input->file, end, room, (off_t)input->end_position);
  if (count < 0) {
    int code = Z_ERRNO;
    if (input->stream)
      zlib.error(input->stream, &code);
    stop(input, false, memory_format("%s", code == Z_ERRNO ? strerror(errno) : "bad gzip data"));
    return false;
  }
  input->end += count;
  input->end_position += count;
  return count > 0;
}

bool input_peek(Input *input, size_t size_bytes) {
  size_t left_bytes = input->end - input->at;
  if (left_bytes >= size_bytes)
    return true;
  if (input->stream)
    copy_taken(input);
  input->at = input->uncopied = memmove(input->window, input->at, left_bytes);
  input->end = input->at + left_bytes;
  while ((size_t)(input->end - input->at) < size_bytes)
    if (!read_more(input))
      return false;
  return true;
}

void input_skip_slowly(Input *input, uint64_t size_bytes, bool wanted) {
  if (!input->stream) {
    uint64_t beyond_bytes = gc_less(size_bytes, input->end - input->at);
    uint64_t left_bytes = gc_less(input->limit, input->end_position);
    input->at += size_bytes - beyond_bytes;
    input->end_position += gc_min(beyond_bytes, left_bytes);
    input->ended |= beyond_bytes > left_bytes;
    return;
  }
  copy_taken(input);
  while (size_bytes > 0 && input_need(input, 1)) {
    size_t step_bytes = gc_min(size_bytes, input->end - input->at);
    input->at += step_bytes;
    size_bytes -= step_bytes;
    if (!wanted) {
      input->uncopied = input->at;
      input->dropped_bytes += step_bytes;
    }
  }
}
