#include "tests/profiler/dumps/toy_dump.h"

#include <criterion/criterion.h>
#include <sys/mman.h>
#include <unistd.h>

void toy_dump_put(ToyDump *toy, const char *sizes, const uint64_t *values) {
  for (; *sizes; sizes++, values++)
    for (uint32_t left = *sizes == 'i' ? toy->id_bytes : (uint32_t)*sizes - '0'; left-- > 0;)
      *(uint8_t *)buffer_extend(&toy->bytes, 1) = *values >> 8 * left; // NOLINT(clang-analyzer-core.Undefined*)
}

void toy_dump_begin(ToyDump *toy, const char *version, uint32_t id_bytes) {
  Text header = text_format("JAVA PROFILE %s", version);
  buffer_append(&toy->bytes, header.chars, strlen(header.chars) + 1);
  toy->id_bytes = id_bytes;
  TOY_PUT(toy, "48", id_bytes, 1700000000000);
}

void toy_dump_open(ToyDump *toy, HprofRecord tag) {
  TOY_PUT(toy, "144", tag, 0, 0);
  toy->record_start = toy->bytes.size_bytes;
}

void toy_dump_close(ToyDump *toy) {
  uint32_t length = htobe32(toy->bytes.size_bytes - toy->record_start);
  memcpy(toy->bytes.bytes + toy->record_start - sizeof length, &length, sizeof length);
}

uint64_t toy_dump_name(ToyDump *toy, const char *text) {
  toy_dump_open(toy, HPROF_NAME);
  TOY_PUT(toy, "i", ++toy->last_name);
  buffer_append(&toy->bytes, text, strlen(text));
  toy_dump_close(toy);
  return toy->last_name;
}

void toy_dump_name_class(ToyDump *toy, uint64_t id, const char *name) {
  uint64_t name_id = toy_dump_name(toy, name);
  toy_dump_open(toy, HPROF_LOAD_CLASS);
  TOY_PUT(toy, "4i4i", id, id, 0, name_id);
  toy_dump_close(toy);
}

Text toy_dump_file(const ToyDump *toy, size_t size_bytes) {
  static int file = -1;
  if (file >= 0)
    close(file);
  file = memfd_create("dump", 0);
  cr_assert_eq(write(file, toy->bytes.bytes, size_bytes), (ssize_t)size_bytes);
  return text_format("/proc/self/fd/%d", file);
}

Text toy_dump_pipe(const ToyDump *toy, size_t size_bytes, const char *command) {
  static FILE *pipe;
  if (pipe)
    pclose(pipe);
  Text line = text_format("f=%s; %s", toy_dump_file(toy, size_bytes).chars, command);
  pipe = popen(line.chars, "r"); // NOLINT(cert-env33-c)
  cr_assert_not_null(pipe);
  return text_format("/proc/self/fd/%d", fileno(pipe));
}

const Dump *toy_dump_read(const char *path) {
  static DumpFile *file;
  if (file)
    dump_close(file);
  file = dump_open(path, NULL);
  const Dump *dump = dump_next(file);
  cr_assert_not_null(dump, "%s: %s", path, dump_refusal(file));
  return dump;
}

Text toy_dump_refusal(const char *path) {
  DumpFile *file = dump_open(path, NULL);
  Text refusal = text_format("%s", dump_next(file) ? "" : dump_refusal(file));
  dump_close(file);
  return refusal;
}

HeapObject toy_dump_object(const HeapGraph *graph, HeapRef object) {
  HeapObject result;
  cr_assert(object >= graph->first && object < graph->end, "no such object");
  graph->read(graph, &object, 1, &result);
  return result;
}

Text toy_dump_type(const HeapGraph *graph, HeapRef object) {
  HeapObject read;
  graph->read(graph, &object, 1, &read);
  return text_format("%s%s", graph->type(graph, read.type).is_class ? "class " : "",
                     graph->type_name(graph, read.type).chars);
}

HeapRef toy_dump_find(const HeapGraph *graph, const char *type) {
  for (HeapRef object = graph->first; object < graph->end; object++)
    if (strcmp(toy_dump_type(graph, object).chars, type) == 0)
      return object;
  return 0;
}

HeapRef toy_dump_follow(const HeapGraph *graph, HeapRef object, const char *field) {
  HeapObject read = toy_dump_object(graph, object);
  HeapType type = graph->type(graph, read.type);
  uint32_t index = 0;
  while (index < type.reference_count && strcmp(graph->field_name(graph, read.type, index).chars, field) != 0)
    index++;
  cr_assert_lt(index, type.reference_count, "no field %s", field);
  return read.words[type.reference_words[index]];
}

typedef struct {
  HeapRootVisitor visitor;
  HeapRef object;
  HeapRoot root;
} RootSearch;

static void check_root(HeapRootVisitor *visitor, HeapRef object, const HeapRoot *root) {
  RootSearch *search = (RootSearch *)visitor;
  if (object == search->object && !search->root.name)
    search->root = *root;
}

HeapRoot toy_dump_root(const HeapGraph *graph, HeapRef object) {
  RootSearch search = {.visitor.visit = check_root, .object = object};
  graph->visit_roots(graph, &search.visitor);
  return search.root;
}
