// Reads the input as heap dumps, and asks each graph all that the leak finder may.
#include "gc/base/check.h"
#include "profiler/dumps/dump.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ASKED_OBJECTS = 64 };

static const HeapGraph *graph;

static void check_ref(HeapRef object) { CHECK(object < graph->end, "a reference leaves the graph"); }

static void check_root(HeapRootVisitor *self, HeapRef object, const HeapRoot *root) {
  CHECK(self && object >= graph->first && root->name, "a root is null");
  check_ref(object);
  check_ref(root->thread);
}

static void check_object(HeapRef ref) {
  HeapObject object;
  graph->read(graph, &ref, 1, &object);
  CHECK(object.type < graph->type_end, "an object has no type");
  HeapType type = graph->type(graph, object.type);
  CHECK(type.strength == HEAP_STRONG || type.referent_word < type.reference_count, "a referent is no field");
  for (uint32_t i = 0; i < type.reference_count; i++)
    check_ref(object.words[type.reference_words[i]]);
  for (uint32_t i = 0; i < object.length; i++)
    check_ref(object.words[i]);
  check_ref(object.class_object);
  check_ref(graph->loader(graph, object.type));
  graph->buffer_bytes(graph, ref);
  if (ref % (graph->end / ASKED_OBJECTS + 1) != 0)
    return;
  int64_t number;
  graph->type_name(graph, object.type);
  for (uint32_t i = 0; i < type.reference_count; i++)
    graph->field_name(graph, object.type, i);
  graph->number(graph, ref, "size", &number);
  graph->string(graph, ref);
  graph->primitives(graph, ref);
}

static void read_dumps(const char *path) {
  DumpFile *file = dump_open(path, NULL);
  uint32_t count = 0;
  for (const Dump *dump; (dump = dump_next(file)); count++) {
    graph = dump->graph;
    graph->visit_roots(graph, &(HeapRootVisitor){check_root});
    for (HeapRef ref = graph->first; ref < graph->end; ref++)
      check_object(ref);
    for (size_t i = 0; dump->failing_stack && i < dump->failing_stack->frames.count; i++)
      text_location(&dump->failing_stack->frames.items[i]);
  }
  CHECK(count > 0 || dump_refusal(file), "a file is refused without a reason");
  dump_close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
  int file = memfd_create("dump", 0);
  CHECK(write(file, bytes, size_bytes) == (ssize_t)size_bytes, "no room for the input");
  // Mutated gzip would rarely get past zlib, so some inputs go the same way as it by a pipe.
  if (size_bytes % 4 == 0) {
    int ends[2];
    CHECK(pipe2(ends, O_NONBLOCK) == 0 && write(ends[1], bytes, size_bytes) >= 0, "no pipe");
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    read_dumps("-");
    close(ends[0]);
  }
  read_dumps(text_format("/proc/self/fd/%d", file).chars);
  close(file);
  return 0;
}
