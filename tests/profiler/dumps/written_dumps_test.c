// The dumps that HotSpot and Tenure write of Dumped.java, with the JDK under test. The sizes are held against the JVM's
// own histogram.
#include "tests/profiler/dumps/toy_dump.h"

#include "gc/base/memory.h"

#include <criterion/criterion.h>
#include <fnmatch.h>

static char folder[] = "/tmp/tenure-dumps-XXXXXX";

static void run(Text command) {
  cr_assert_eq(system(command.chars), 0, "%s", command.chars); // NOLINT(cert-env33-c)
}

static void compile(void) {
  cr_assert_not_null(mkdtemp(folder));
  run(text_format(
      "\"$JDK/bin/javac\" -J-XX:TieredStopAtLevel=1 -g -encoding UTF-8 -d %s tests/profiler/dumps/Dumped.java",
      folder));
}

static void clean_up(void) { run(text_format("rm -r %s", folder)); }

TestSuite(written_dumps, .init = compile, .fini = clean_up);

static int release(void) { return (int)strtol(getenv("RELEASE") ?: "17", NULL, 10); }

static HeapRef static_field(const HeapGraph *graph, const char *name) {
  return toy_dump_follow(graph, toy_dump_find(graph, "class Dumped"), text_format("Dumped.%s", name).chars);
}

static void expect_contents(const Dump *dump) {
  const HeapGraph *graph = dump->graph;
  cr_assert_null(dump->missing, "%s", dump->missing);
  cr_assert_str_eq(graph->string(graph, static_field(graph, "LATIN")).chars, "café");
  cr_assert_str_eq(graph->string(graph, static_field(graph, "WIDE")).chars, "café €");
  cr_assert_eq(graph->buffer_bytes(graph, static_field(graph, "BUFFER")), 12345);
  cr_assert_eq(graph->buffer_bytes(graph, static_field(graph, "SLICE")), 0);

  HeapObject weak = toy_dump_object(graph, static_field(graph, "WEAK"));
  HeapType weak_type = graph->type(graph, weak.type);
  cr_assert(weak_type.strength == HEAP_WEAK && weak.words[weak_type.referent_word] == static_field(graph, "BUFFER"));
  cr_assert_eq(weak_type.reference_count, 3); // Without `discovered`.

  HeapObject plugin = toy_dump_object(graph, static_field(graph, "plugin"));
  HeapRef loader = toy_dump_follow(graph, plugin.class_object, "java.lang.Class.classLoader");
  HeapObject classes = toy_dump_object(graph, toy_dump_follow(graph, loader, "java.lang.ClassLoader.<classes>"));
  cr_assert(graph->loader(graph, plugin.type) == loader && classes.length == 1 &&
            classes.words[0] == plugin.class_object);
  cr_assert_null(toy_dump_root(graph, plugin.class_object).name);
  cr_assert_eq(toy_dump_root(graph, toy_dump_find(graph, "class Dumped")).kind, HEAP_ROOT_CLASS);
}

// Every kind of instance has the size that the histogram gives it. In a heap with holes, the fields that HotSpot adds
// to some of the JDK's classes may be beyond measuring.
static void expect_sizes(const HeapGraph *graph, const char *histogram_path, bool has_holes) {
  AUTO_FREE uint64_t *sizes = memory_allocate(graph->type_end, sizeof *sizes);
  for (HeapRef object = graph->first; object < graph->end; object++) {
    HeapObject read;
    graph->read(graph, &object, 1, &read);
    HeapType type = graph->type(graph, read.type);
    sizes[read.type] = type.form == HEAP_INSTANCE && !type.is_class ? read.size_bytes : 0;
  }
  FILE *histogram = fopen(histogram_path, "r");
  cr_assert_not_null(histogram);
  uint32_t checked = 0;
  for (char line[1024]; fgets(line, sizeof line, histogram);) {
    char *rest = strchr(line, ':') ?: line;
    uint64_t count = strtoull(rest + 1, &rest, 10), size_bytes = strtoull(rest, &rest, 10);
    const char *name = strtok(rest, " \n");
    bool is_exact =
        count > 0 && strcmp(name, "java.lang.Class") != 0 &&
        !(has_holes && fnmatch("@(java.lang.|java.util.concurrent.|jdk.internal.|*Loader)*", name, FNM_EXTMATCH) == 0);
    for (HeapTypeId type = 0; is_exact && type < graph->type_end; type++)
      if (sizes[type] && strcmp(graph->type_name(graph, type).chars, name) == 0) {
        cr_expect_eq(sizes[type], size_bytes / count, "%s has %lu bytes, not %lu", name, size_bytes / count,
                     sizes[type]);
        checked++;
      }
  }
  fclose(histogram);
  cr_assert_gt(checked, 50, "only %u classes were compared", checked);
}

static void expect_layout(const char *options, DumpLayout layout) {
  run(text_format(
      "cd %s && rm -f d.hprof && \"$JDK/bin/java\" -XX:TieredStopAtLevel=1 -Xmx64m %s Dumped d.hprof > histogram",
      folder, options));
  const Dump *dump = toy_dump_read(text_format("%s/d.hprof", folder).chars);
  const HeapGraph *graph = dump->graph;
  cr_assert_arr_eq(&dump->layout, &layout, sizeof layout, "%s", options);
  cr_assert_null(dump->failing_stack);
  expect_contents(dump);
  expect_sizes(graph, text_format("%s/histogram", folder).chars, strstr(options, "ZGC"));
  if (release() >= 21) {
    HeapRoot root = toy_dump_root(graph, toy_dump_find(graph, "Dumped$OnVirtualStack"));
    cr_assert_not_null(root.name);
    cr_assert(root.thread ? strcmp(toy_dump_type(graph, root.thread).chars, "java.lang.VirtualThread") == 0
                          : release() == 21 && strstr(root.name, "a virtual thread's stack"));
  }
}

Test(written_dumps, have_the_sizes_of_hotspots_layouts) {
  expect_layout("-XX:+UseSerialGC", (DumpLayout){4, 12, 8});
  expect_layout("-XX:+UseZGC", (DumpLayout){8, 12, 8});
  expect_layout(release() >= 25 ? "-XX:+UseSerialGC -XX:+UseCompactObjectHeaders -XX:ObjectAlignmentInBytes=16"
                                : "-XX:+UseSerialGC -XX:-UseCompressedClassPointers -XX:ObjectAlignmentInBytes=16",
                (DumpLayout){4, release() >= 25 ? 8 : 16, 16});
  if (release() == 17) // As JDK 8 packs fields.
    expect_layout("-XX:+UseSerialGC -XX:-UseEmptySlotsInSupers -Xshare:off 2> errors", (DumpLayout){4, 12, 8});
}

static const Dump *run_out_of_memory(const char *java) {
  run(text_format("cd %s && ! %s -Xmx16m -XX:+HeapDumpOnOutOfMemoryError -XX:HeapDumpPath=full Dumped > out 2>&1",
                  folder, java));
  Text path = text_format("%s/full", folder);
  cr_assert_eq(dump_probe(path.chars), DUMP_FOUND);
  const Dump *dump = toy_dump_read(path.chars);
  const HeapGraph *graph = dump->graph;
  expect_contents(dump);
  cr_assert(dump->failing_stack && dump->failing_stack->frames.count == 2);
  cr_assert_str_eq(text_method(dump->failing_stack->frames.items[0].method).chars, "Dumped.fill");
  cr_assert_str_eq(text_location(&dump->failing_stack->frames.items[0]).chars, "Dumped.java:36");
  cr_assert_str_eq(graph->string(graph, toy_dump_follow(graph, dump->failing_thread, "java.lang.Thread.name")).chars,
                   "main");
  HeapRoot root = toy_dump_root(graph, toy_dump_find(graph, "Dumped$Batch"));
  cr_assert_str_eq(root.name, "local variable in Dumped.fill");
  cr_assert_eq(root.thread, dump->failing_thread);
  return dump;
}

Test(written_dumps, show_the_thread_that_failed_on_hotspot) {
  run_out_of_memory("\"$JDK/bin/java\" -XX:HeapDumpGzipLevel=1");
}

Test(written_dumps, show_the_thread_that_failed_and_the_sizes_on_tenure) {
  const Dump *dump = run_out_of_memory("$EMULATOR \"$BUILD/bin/tenure\"");
  const HeapGraph *graph = dump->graph;
  cr_assert_arr_eq(&dump->layout, &((DumpLayout){4, 8, 8}), sizeof dump->layout);
  cr_assert_eq(toy_dump_object(graph, toy_dump_find(graph, "Dumped$Narrow")).size_bytes, 16);
  cr_assert_eq(toy_dump_object(graph, toy_dump_find(graph, "Dumped$Filled")).size_bytes, 32);
  cr_assert_eq(
      toy_dump_object(graph, toy_dump_follow(graph, static_field(graph, "LATIN"), "java.lang.String.value")).size_bytes,
      24);
}
