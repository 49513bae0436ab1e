// Tells dumps from other files, and takes each dump of a file through the steps of heap.h.
#include "profiler/dumps/heap.h"

#include "gc/figures.h"
#include "gc/machine.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { START_BYTES = 512, LONGEST_VERSION_BYTES = 32, PROGRESS_NANOS = 200 * 1000 * 1000 };

struct DumpFile {
  Input input;
  DumpNames names;
  DumpProgress progress;
  int64_t epoch_millis;
  uint32_t dump_count;
  glob_t parts; // From JDK 22, HotSpot writes the objects to NAME.p0 and so on, and joins them to NAME at the end.
  size_t next_part;
  DumpHeap heap;
};

// What people bring instead of a dump.
typedef struct {
  uint32_t offset, length;
  const char *bytes, *refusal;
} Foreign;

#define FOREIGN(offset, bytes, refusal) \
  { offset, sizeof(bytes) - 1, bytes, refusal }
#define CORE_FILE "a core file, not a heap dump; `jhsdb jmap --binaryheap` makes one from it"
#define PACKED(kind) kind "; unpack the heap dump first, or through a pipe"
static const Foreign foreign[] = {
    FOREIGN(0, "\0\22portable heap dump",
            "an OpenJ9 portable heap dump (PHD), which has no fields or roots; only HPROF is read"),
    FOREIGN(0, "// Version: ", "an OpenJ9 classic heap dump, which has no fields or roots; only HPROF is read"),
    FOREIGN(0, "0SECTION ", "an OpenJ9 javacore, which has threads but no heap"),
    FOREIGN(0, "JAVA PROFILE 1.0.1, created", "HPROF as text; only its binary form is read"),
    FOREIGN(0, "{\"snapshot\":", "a JavaScript heap snapshot; only HPROF is read"),
    FOREIGN(0, "\177ELF", CORE_FILE),
    FOREIGN(0, "MDMP", CORE_FILE),
    FOREIGN(0, "PK\3\4", PACKED("a zip archive")),
    FOREIGN(0, "7z\xbc\xaf\x27\x1c", PACKED("a 7z archive")),
    FOREIGN(257, "ustar", PACKED("a tar archive")),
    FOREIGN(0, "\3757zXZ\0", PACKED("compressed with xz")),
    FOREIGN(0, "\x28\xb5\x2f\xfd", PACKED("compressed with zstd")),
    FOREIGN(0, "\x04\x22\x4d\x18", PACKED("compressed with lz4")),
    FOREIGN(4, "1AY&SY", PACKED("compressed with bzip2")),
    FOREIGN(0, "\x1f\x8b", PACKED("gzipped twice")),
    FOREIGN(0, "FLR\0", "a recording, not a heap dump"),
};

static bool has_at(const uint8_t *start, size_t size_bytes, size_t offset, const char *bytes, size_t length) {
  return size_bytes >= offset + length && memcmp(start + offset, bytes, length) == 0;
}

static bool is_hprof(const uint8_t *start, size_t size_bytes) {
  return has_at(start, size_bytes, 0, HPROF_MAGIC, strlen(HPROF_MAGIC));
}

static const char *foreign_refusal(const uint8_t *start, size_t size_bytes) {
  for (const Foreign *kind = foreign; kind < foreign + sizeof foreign / sizeof *foreign; kind++)
    if (has_at(start, size_bytes, kind->offset, kind->bytes, kind->length) &&
        (kind->offset == 0 || !is_hprof(start, size_bytes)))
      return kind->refusal;
  return NULL;
}

DumpProbe dump_probe(const char *path) {
  enum { ELF_TYPE_OFFSET = 16 };
  struct stat status = {0};
  stat(path, &status);
  if (strcmp(path, "-") == 0 || S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
    return DUMP_PIPE;
  uint8_t start[START_BYTES];
  int file = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  ssize_t count = file < 0 ? 0 : pread(file, start, sizeof start, 0);
  size_t size_bytes = count > 0 ? count : 0;
  if (file >= 0)
    close(file);
  bool is_program = has_at(start, size_bytes, 0, "\177ELF", 4) &&
                    !has_at(start, size_bytes, ELF_TYPE_OFFSET, "\4\0", 2) &&
                    !has_at(start, size_bytes, ELF_TYPE_OFFSET, "\0\4", 2);
  if (is_program || has_at(start, size_bytes, 0, "FLR\0", 4) ||
      (!is_hprof(start, size_bytes) && fnmatch("*.@(jar|java)", path, FNM_EXTMATCH) == 0))
    return DUMP_NONE;
  return is_hprof(start, size_bytes) || foreign_refusal(start, size_bytes) ||
                 fnmatch("*.@(hprof|phd)?(.gz)?(.p+([0-9]))", path, FNM_EXTMATCH) == 0
             ? DUMP_FOUND
             : DUMP_NONE;
}

void dump_progress(DumpProgress *progress, const char *step, uint64_t done, uint64_t total) {
  if (!progress->terminal || gc_now_nanos() < progress->next_nanos)
    return;
  progress->next_nanos = gc_now_nanos() + PROGRESS_NANOS;
  progress->is_shown = true;
  Text amount = total ? text_format("%" PRIu64 "%%", done * 100 / total) : text_bytes(done);
  fprintf(progress->terminal, "\rReading the heap dump: %s, %s\033[K", step, amount.chars);
  fflush(progress->terminal);
}

bool heap_refuse(DumpHeap *heap, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!heap->refusal)
    heap->refusal = memory_format_list(format, arguments);
  va_end(arguments);
  return false;
}

bool heap_has_room(DumpHeap *heap) {
  return heap_needed_bytes(heap) <= heap->room_bytes ||
         heap_refuse(heap, "its %s or more need over %s of memory, which is all that is free here",
                     text_counted(heap->record_count, "object").chars, text_bytes(heap->room_bytes).chars);
}

static uint64_t free_memory_bytes(void) {
  uint64_t least = gc_machine_memory_bytes();
  FILE *file = fopen("/proc/meminfo", "re");
  for (char line[128]; file && fgets(line, sizeof line, file);)
    if (strncmp(line, "MemAvailable:", strlen("MemAvailable:")) == 0)
      least = gc_min(least, strtoull(line + strlen("MemAvailable:"), NULL, 10) * GC_KB);
  if (file)
    fclose(file);
  return least;
}

static bool read_header(DumpFile *file) {
  Input *input = &file->input;
  DumpHeap *heap = &file->heap;
  input_peek(input, START_BYTES);
  size_t size_bytes = input->end - input->at;
  const char *refusal = foreign_refusal(input->at, size_bytes);
  if (input->problem && (input->failed || size_bytes == 0))
    return heap_refuse(heap, "%s", input->problem);
  if (size_bytes == 0)
    return heap_refuse(heap, "it is empty");
  if (refusal)
    return heap_refuse(heap, "it is %s", refusal);
  if (size_bytes > 9 && input->at[0] == HPROF_SEGMENT && input_decode(input->at + 1, 4) == 0)
    return heap_refuse(heap, "it is only a part of a heap dump; name the file beside it that lacks the ending .p0");
  if (memcmp(input->at, HPROF_MAGIC, gc_min(size_bytes, strlen(HPROF_MAGIC))) != 0)
    return heap_refuse(heap, "it is no heap dump: it does not begin with \"" HPROF_MAGIC "\"");
  for (int left = LONGEST_VERSION_BYTES; left > 0 && input_number(input, 1) != 0;)
    left--;
  names_free(&file->names);
  file->names.id_bytes = input_number(input, 4);
  file->epoch_millis = (int64_t)(input_number(input, 8) & INT64_MAX >> 20); // It fits in 64 bits as nanoseconds.
  if (input->ended)
    return heap_refuse(heap, "it is cut off in its header");
  return file->names.id_bytes == 4 || file->names.id_bytes == 8 ||
         heap_refuse(heap, "it is damaged: its ids have %" PRIu32 " bytes, not 4 or 8", file->names.id_bytes);
}

static Text what_went_wrong(const DumpHeap *heap) {
  const Input *input = heap->input;
  if (heap->damage_position)
    return text_format("it is damaged near byte %s", text_count(heap->damage_position).chars);
  Text size = text_bytes(input->ended ? input->end_position : input_position(input));
  return input->problem ? text_format("it cannot be read past %s (%s)", size.chars, input->problem)
                        : text_format("it is cut off after %s", size.chars);
}

static void note_missing(DumpHeap *heap) {
  if (!heap->is_cut && !heap->damage_position)
    return;
  // Some writers put the roots first, and some last.
  heap->dump.lost_roots = heap->root_records.count == 0 || (heap->is_cut && !heap->ends_in_objects);
  Text text = text_format("%s: it has %s, and %s to objects that are missing%s%s", what_went_wrong(heap).chars,
                          text_counted(heap->dump.object_count, "object").chars,
                          text_counted(heap->dangling_count, "reference").chars,
                          heap->dump.lost_roots ? "; so are its roots, such as what the threads held" : "",
                          heap->lacks_names ? "; classes are shown by address where their names are lost" : "");
  heap->dump.missing = memcpy(bump_allocate(&heap->memory, sizeof text), &text, sizeof text);
}

static bool load(DumpFile *file) {
  Input *input = &file->input;
  DumpHeap *heap = &file->heap;
  bool is_expected = file->dump_count == 0;
  do {
    input_peek(input, START_BYTES);
    bool has_header = file->names.id_bytes == 0 || (!input->ended && is_hprof(input->at, input->end - input->at));
    is_expected |= has_header;
    if ((has_header && !read_header(file)) || !heap_scan(heap))
      return false;
  } while (!heap->has_started && !input->ended && input_peek(input, strlen(HPROF_MAGIC)) &&
           is_hprof(input->at, input->end - input->at));
  while (heap->is_cut && is_expected && file->next_part < file->parts.gl_pathc) {
    input_continue(input, file->parts.gl_pathv[file->next_part++]);
    if (!heap_scan(heap))
      return false;
  }
  if (heap->record_count == 0 && !is_expected && !heap->has_started)
    return false;
  if (heap->record_count == 0 && !heap->is_cut && !heap->damage_position)
    return heap_refuse(heap, "it has no objects");
  if (heap->record_count == 0)
    return heap_refuse(heap, "%s, before its first object%s", what_went_wrong(heap).chars,
                       heap->damage_position ? ""
                                             : "; HotSpot may have left those in NAME.p0, which must lie beside it");

  heap->graph.first = 1;
  heap->graph.end = heap->real_end = ids_number(&heap->ids);
  heap->dump.object_count = heap->real_end - 1;
  heap->cursor = bump_allocate(&heap->memory, sizeof *heap->cursor);
  heap->cursor->input = input_again(input);
  if (!heap_define_types(heap) || !heap_read_objects(heap))
    return false;
  heap->dump.epoch_millis = file->epoch_millis + heap->micros / 1000;
  note_missing(heap);
  heap_add_classes(heap);
  heap_measure(heap);
  heap_present(heap);
  heap_find_roots(heap);
  return true;
}

static void free_heap(DumpHeap *heap) {
  if (heap->entries)
    munmap(heap->entries, heap->mapped_bytes);
  if (heap->cursor)
    input_leave(&heap->cursor->input);
  ids_free(&heap->ids);
  table_clear(&heap->classes_by_id);
  free(heap->classes.items);
  free(heap->chunks.items);
  free(heap->root_records.items);
  free(heap->roots.items);
  free(heap->parked.items);
  table_clear(&heap->first_parked);
  free(heap->refusal);
  bump_free(&heap->memory);
}

DumpFile *dump_open(const char *path, FILE *progress) {
  DumpFile *file = memory_allocate(1, sizeof *file);
  Buffer pattern = {0};
  for (const char *at = path; *at; at++) // Each character stands for itself.
    buffer_append(&pattern, (char[]){'\\', *at} + (*at == '/'), *at == '/' ? 1 : 2);
  buffer_append(&pattern, ".p{[0-9],[0-9][0-9]}", sizeof ".p{[0-9],[0-9][0-9]}");
  glob((const char *)pattern.bytes, GLOB_BRACE, NULL, &file->parts);
  buffer_free(&pattern);
  file->input = input_open(path, file->parts.gl_pathc > 0);
  file->progress.terminal = progress;
  return file;
}

const Dump *dump_next(DumpFile *file) {
  if (file->heap.refusal)
    return NULL;
  free_heap(&file->heap);
  file->heap = (DumpHeap){.input = &file->input,
                          .names = &file->names,
                          .progress = &file->progress,
                          .ids.shift = 3,
                          .room_bytes = free_memory_bytes()};
  file->progress = (DumpProgress){file->progress.terminal, gc_now_nanos() + PROGRESS_NANOS, false};
  bool is_loaded = load(file);
  file->dump_count += is_loaded;
  if (file->progress.is_shown) {
    fputs("\r\033[K", file->progress.terminal);
    fflush(file->progress.terminal);
  }
  return is_loaded ? &file->heap.dump : NULL;
}

const char *dump_refusal(const DumpFile *file) { return file->heap.refusal; }

void dump_close(DumpFile *file) {
  free_heap(&file->heap);
  globfree(&file->parts);
  names_free(&file->names);
  input_close(&file->input);
  free(file);
}
