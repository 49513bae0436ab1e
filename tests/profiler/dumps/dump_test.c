// Dumps that are written here byte by byte: those of JVMs that are not installed, and broken ones.
#include "tests/profiler/dumps/toy_dump.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

// Ids.
enum { OBJECT = 0x100, NODE = 0x200, STRING = 0x300, NODES = 0x400 };
enum { FIRST = 0x1000, SECOND = 0x1020, TABLE = 0x1040, LARGE = 0x1100, TEXT = 0x90000, CHARS = 0x90020 };
enum { LARGE_BYTES = 300000 };

// The ids of the names that `put_names` writes first.
enum { NAME_NEXT = 1, NAME_WEIGHT, NAME_HEAD, NAME_VALUE, NAME_RUN, NAME_KLASS, NAME_MONITOR };

static ToyDump toy;

static bool has(const char *text, const char *part) { return text && strstr(text, part); }
static const Dump *read_toy(void) { return toy_dump_read(toy_dump_file(&toy, toy.bytes.size_bytes).chars); }
static Text refusal_of_toy(void) { return toy_dump_refusal(toy_dump_file(&toy, toy.bytes.size_bytes).chars); }

static void put_names(const char *version, uint32_t id_bytes) {
  toy_dump_begin(&toy, version, id_bytes);
  toy.last_name = 0;
  const char *names[] = {"next", "weight", "head", "value", "run", "shadow$_klass_", "shadow$_monitor_"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    toy_dump_name(&toy, names[i]);
  toy_dump_name_class(&toy, OBJECT, "java/lang/Object");
  toy_dump_name_class(&toy, NODE, "shop/Node");
  toy_dump_name_class(&toy, STRING, "java/lang/String");
  toy_dump_name_class(&toy, NODES, "[Lshop/Node;");
  toy_dump_open(&toy, HPROF_FRAME);
  TOY_PUT(&toy, "iiii44", 1, NAME_RUN, 0, 0, NODE, 12);
  toy_dump_close(&toy);
  toy_dump_open(&toy, HPROF_TRACE);
  TOY_PUT(&toy, "444i", 2, 1, 1, 1);
  toy_dump_close(&toy);
}

// Up to its statics.
static void begin_class(uint64_t id, uint64_t super) {
  TOY_PUT(&toy, "1i4iiiiii42", HPROF_CLASS, id, 0, super, 0, 0, 0, 0, 0, 0, 0);
}

static void put_other_classes(void) {
  begin_class(NODE, OBJECT);
  TOY_PUT(&toy, "2i1i2i1i1", 1, NAME_HEAD, HPROF_OBJECT, FIRST, 2, NAME_WEIGHT, HPROF_SHORT, NAME_NEXT, HPROF_OBJECT);
  begin_class(STRING, OBJECT);
  TOY_PUT(&toy, "22i1", 0, 1, NAME_VALUE, HPROF_OBJECT);
  begin_class(NODES, OBJECT);
  TOY_PUT(&toy, "22", 0, 0);
}

static void put_classes(void) {
  begin_class(OBJECT, 0);
  TOY_PUT(&toy, "22", 0, 0);
  put_other_classes();
}

static void put_node(uint64_t id, int16_t weight, uint64_t next) {
  TOY_PUT(&toy, "1i4i42i", HPROF_INSTANCE, id, 0, NODE, 2 + toy.id_bytes, weight, next);
}

static void put_objects(size_t large_bytes) {
  put_node(SECOND, -2, 0x7777000); // Not in the file.
  put_node(FIRST, 7, SECOND);
  TOY_PUT(&toy, "1i44iiii", HPROF_OBJECT_ARRAY, TABLE, 0, 3, NODES, 0, SECOND, TEXT);
  TOY_PUT(&toy, "1i441", HPROF_PRIMITIVE_ARRAY, LARGE, 0, large_bytes, HPROF_BYTE);
  memset(buffer_extend(&toy.bytes, large_bytes), HPROF_INSTANCE, large_bytes);
  TOY_PUT(&toy, "1i4i4i", HPROF_INSTANCE, TEXT, 0, STRING, toy.id_bytes, CHARS);
  TOY_PUT(&toy, "1i4412222", HPROF_PRIMITIVE_ARRAY, CHARS, 0, 4, HPROF_CHAR, 'a', 0x20ac, 0xd83d, 0xde00);
}

static void put_roots(void) {
  TOY_PUT(&toy, "1i44", HPROF_ROOT_JAVA_FRAME, TABLE, 1, 0);
  TOY_PUT(&toy, "1i44", HPROF_ROOT_THREAD_OBJECT, TEXT, 1, 2);
  TOY_PUT(&toy, "1ii", HPROF_ROOT_JNI_GLOBAL, LARGE, 0);
}

static void put_end(void) {
  toy_dump_close(&toy);
  toy_dump_open(&toy, HPROF_END);
}

static void put_dump(uint32_t id_bytes, size_t large_bytes) {
  put_names("1.0.2", id_bytes);
  toy_dump_open(&toy, HPROF_SEGMENT);
  put_classes();
  put_objects(large_bytes);
  put_roots();
  put_end();
}

static void expect_whole(const Dump *dump) {
  const HeapGraph *graph = dump->graph;
  cr_assert(!dump->missing && !dump->lost_roots && !dump->failing_stack, "%s", dump->missing);
  cr_assert_eq(dump->object_count, 10);
  cr_assert_eq(dump->epoch_millis, 1700000000000);
  HeapRef class = toy_dump_find(graph, "class shop.Node"), first = toy_dump_follow(graph, class, "shop.Node.head");
  HeapRef second = toy_dump_follow(graph, first, "shop.Node.next"), table = toy_dump_find(graph, "shop.Node[]");
  int64_t weight = 0;
  cr_assert(graph->number(graph, second, "weight", &weight) && weight == -2);
  cr_assert(!graph->number(graph, second, "next", &weight) && !graph->number(graph, table, "weight", &weight));
  cr_assert_str_eq(graph->primitives(graph, first).chars, "weight=7");
  cr_assert_eq(toy_dump_follow(graph, second, "shop.Node.next"), 0);
  HeapObject elements = toy_dump_object(graph, table);
  cr_assert(elements.length == 2 && elements.words[0] == second);
  cr_assert_str_eq(graph->string(graph, elements.words[1]).chars, "a€😀");
  cr_assert_eq(toy_dump_object(graph, toy_dump_find(graph, "byte[]")).size_bytes, LARGE_BYTES + 16);
  cr_assert_eq(toy_dump_root(graph, class).kind, HEAP_ROOT_CLASS);
  cr_assert_str_eq(toy_dump_root(graph, table).name, "local variable in shop.Node.run");
  cr_assert_eq(toy_dump_root(graph, table).thread, elements.words[1]);
  cr_assert_null(toy_dump_root(graph, first).name);
}

Test(dump, takes_ids_of_four_bytes_and_of_eight) {
  for (uint32_t id_bytes = 4; id_bytes <= 8; id_bytes += 4) {
    toy.bytes.size_bytes = 0;
    put_dump(id_bytes, LARGE_BYTES);
    const Dump *dump = read_toy();
    expect_whole(dump);
    cr_assert_eq(dump->layout.header_bytes, id_bytes == 4 ? 8 : 12);
  }
}

Test(dump, reads_pipes_and_gzip_of_one_member_or_many) {
  put_dump(8, LARGE_BYTES);
  const char *commands[] = {"cat $f", "gzip < $f", "split -b 70001 --filter=gzip $f"};
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    Text path = toy_dump_pipe(&toy, toy.bytes.size_bytes, commands[i]);
    cr_assert_eq(dump_probe(path.chars), DUMP_PIPE);
    expect_whole(toy_dump_read(path.chars));
  }
}

Test(dump, keeps_no_copy_of_large_arrays_and_says_where_it_lacks_room) {
  put_dump(8, LARGE_BYTES);
  Text path = toy_dump_pipe(&toy, toy.bytes.size_bytes, "cat $f");
  struct rlimit before;
  getrlimit(RLIMIT_FSIZE, &before);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGE_BYTES / 10, before.rlim_max});
  expect_whole(toy_dump_read(path.chars));
  setrlimit(RLIMIT_FSIZE, &before);
  path = toy_dump_pipe(&toy, toy.bytes.size_bytes, "cat $f");
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max});
  Text refusal = toy_dump_refusal(path.chars);
  setrlimit(RLIMIT_FSIZE, &before);
  cr_assert(has(refusal.chars, "TMPDIR names: File too large"), "%s", refusal.chars);
}

static void expect_dumps(int count) {
  for (int piped = 0; piped <= 1; piped++) {
    size_t size_bytes = toy.bytes.size_bytes;
    DumpFile *file =
        dump_open((piped ? toy_dump_pipe(&toy, size_bytes, "cat $f") : toy_dump_file(&toy, size_bytes)).chars, NULL);
    for (int i = 0; i < count; i++)
      expect_whole(dump_next(file));
    cr_assert(!dump_next(file) && !dump_refusal(file));
    dump_close(file);
  }
}

Test(dump, gives_files_that_were_joined_one_after_the_other) {
  put_dump(8, LARGE_BYTES);
  put_dump(4, LARGE_BYTES);
  expect_dumps(2);
}

Test(dump, gives_two_heaps_under_one_header_even_if_their_classes_come_last) {
  put_names("1.0.1", 4);
  for (int i = 0; i < 2; i++) {
    toy_dump_open(&toy, HPROF_WHOLE_HEAP);
    put_roots();
    put_objects(LARGE_BYTES);
    put_classes();
    toy_dump_close(&toy);
  }
  toy_dump_name(&toy, "more for the profiler");
  expect_dumps(2);
}

Test(dump, takes_androids_records_and_its_fields_in_object) {
  put_names("1.0.3", 4);
  toy_dump_open(&toy, HPROF_SEGMENT);
  TOY_PUT(&toy, "14i", HPROF_HEAP_INFO, 'A', NAME_RUN);
  TOY_PUT(&toy, "1i1i1i1i", HPROF_ROOT_FINALIZING, 8, HPROF_ROOT_DEBUGGER, 8, HPROF_ROOT_REFERENCE_CLEANUP, 8,
          HPROF_ROOT_INTERNED_STRING, 8);
  TOY_PUT(&toy, "1i1i44", HPROF_ROOT_VM_INTERNAL, FIRST, HPROF_ROOT_JNI_MONITOR, LARGE + 4, 1, 0);
  TOY_PUT(&toy, "1i", HPROF_UNREACHABLE, NODE + 1);
  TOY_PUT(&toy, "1i4i42ii4", HPROF_INSTANCE, FIRST, 0, NODE, 14, 1, LARGE + 4, NODE, 0);
  TOY_PUT(&toy, "1i441", HPROF_ARRAY_WITHOUT_DATA, LARGE + 4, 0, 1000, HPROF_INT);
  TOY_PUT(&toy, "1i441", HPROF_ARRAY_WITHOUT_DATA, NODE + 1, 0, 0, HPROF_BYTE);
  begin_class(OBJECT, 0);
  TOY_PUT(&toy, "22i1i1", 0, 2, NAME_KLASS, HPROF_OBJECT, NAME_MONITOR, HPROF_INT);
  put_other_classes();
  put_end();
  const Dump *dump = read_toy();
  const HeapGraph *graph = dump->graph;
  HeapRef node = toy_dump_find(graph, "shop.Node"), ints = toy_dump_follow(graph, node, "shop.Node.next");
  cr_assert_null(dump->missing);
  cr_assert_eq(toy_dump_object(graph, node).size_bytes, 16);
  cr_assert_eq(toy_dump_object(graph, ints).size_bytes, 4016);
  cr_assert_eq(toy_dump_root(graph, node).kind, HEAP_ROOT_GLOBAL);
  cr_assert_str_eq(toy_dump_root(graph, ints).name, "held lock");
  cr_assert_null(toy_dump_root(graph, toy_dump_find(graph, "byte[]")).name);
}

Test(dump, follows_references_across_many_chunks_in_any_order) {
  enum { COUNT = 200003, STEP = 7919, START = 0x100000 };
  put_names("1.0.2", 8);
  toy_dump_open(&toy, HPROF_SEGMENT);
  put_classes();
  for (uint64_t i = 0, at = 0; i < COUNT; i++, at = (at + STEP) % COUNT)
    put_node(START + 24 * at, (int16_t)at, START + 24 * (at + 1));
  put_end();
  const HeapGraph *graph = read_toy()->graph;
  uint32_t count = 0;
  for (HeapRef node = toy_dump_find(graph, "shop.Node"); node; count++) {
    int64_t weight = 0;
    if (count % 1000 == 0)
      cr_assert(graph->number(graph, node, "weight", &weight) && weight == (int16_t)count);
    HeapObject read;
    graph->read(graph, &node, 1, &read);
    node = read.words[0];
  }
  cr_assert_eq(count, COUNT);
}

Test(dump, gives_an_array_that_was_cut_at_4_gb_the_room_up_to_the_next_object) {
  const uint64_t length = (UINT32_MAX - 18) / 8, true_bytes = 6ULL << 30;
  put_names("1.0.2", 8);
  TOY_PUT(&toy, "1441i441", HPROF_SEGMENT, 0, 18 + 8 * length, HPROF_PRIMITIVE_ARRAY, LARGE, 0, length, HPROF_LONG);
  size_t start_bytes = toy.bytes.size_bytes;
  toy_dump_open(&toy, HPROF_SEGMENT);
  put_classes();
  put_node(LARGE + true_bytes, 0, LARGE);
  put_end();
  Text path = toy_dump_file(&toy, start_bytes);
  int file = open(path.chars, O_WRONLY); // The elements are a hole in it.
  cr_assert(pwrite(file, toy.bytes.bytes + start_bytes, toy.bytes.size_bytes - start_bytes, start_bytes + 8 * length) >
            0);
  const Dump *dump = toy_dump_read(path.chars);
  cr_assert_null(dump->missing);
  cr_assert_eq(toy_dump_object(dump->graph, toy_dump_find(dump->graph, "long[]")).size_bytes, true_bytes);
}

Test(dump, gives_what_it_has_wherever_it_is_cut) {
  put_dump(8, 10);
  uint64_t object_count = 0;
  for (size_t size_bytes = 1; size_bytes < toy.bytes.size_bytes; size_bytes++) {
    Text path = toy_dump_file(&toy, size_bytes), refusal = toy_dump_refusal(path.chars);
    if (refusal.chars[0]) {
      cr_assert(object_count == 0 && has(refusal.chars, "it is cut off"), "%zu: %s", size_bytes, refusal.chars);
      continue;
    }
    const Dump *dump = toy_dump_read(path.chars);
    cr_assert(has(dump->missing, "it is cut off after") && dump->lost_roots, "%zu: %s", size_bytes, dump->missing);
    cr_assert_geq(dump->object_count, object_count);
    object_count = dump->object_count;
  }
  cr_assert_eq(object_count, 10);
}

Test(dump, finds_stand_ins_for_the_roots_of_a_segment_that_was_never_finished) {
  put_names("1.0.2", 8);
  toy_dump_open(&toy, HPROF_SEGMENT);
  put_classes();
  put_node(0x2000, 0, 0x2020); // A ring that hangs from nothing,
  put_node(0x2020, 0, 0x2000);
  put_node(0x3000, 0, 0); // and a table that the file ends in.
  TOY_PUT(&toy, "1i44ii2", HPROF_OBJECT_ARRAY, 0x4000, 0, 1000, NODES, 0x3000, 0);
  for (int piped = 0; piped <= 1; piped++) {
    const Dump *dump =
        piped ? toy_dump_read(toy_dump_pipe(&toy, toy.bytes.size_bytes, "gzip < $f | head -c -8").chars) : read_toy();
    const HeapGraph *graph = dump->graph;
    HeapRef ring = toy_dump_find(graph, "shop.Node"), table = toy_dump_find(graph, "shop.Node[]");
    cr_assert(dump->lost_roots && has(dump->missing, "8 objects"), "%s", dump->missing);
    cr_assert(has(toy_dump_root(graph, ring).name, "missing") && has(toy_dump_root(graph, table).name, "missing"));
    cr_assert_null(toy_dump_root(graph, toy_dump_follow(graph, ring, "shop.Node.next")).name);
    cr_assert_null(toy_dump_root(graph, toy_dump_object(graph, table).words[0]).name);
    cr_assert_eq(toy_dump_object(graph, table).size_bytes, 4016);
  }
}

Test(dump, joins_the_parts_that_a_killed_jvm_left) {
  char folder[] = "/tmp/tenure-[parts]-XXXXXX";
  cr_assert_not_null(mkdtemp(folder));
  const char *endings[] = {"", ".p0", ".p1"};
  for (int i = 0; i < 3; i++) {
    toy.bytes.size_bytes = 0;
    if (i == 0) {
      put_names("1.0.2", 8);
      toy.bytes.size_bytes -= 100; // In the record that names the last class.
    } else {
      toy_dump_open(&toy, HPROF_SEGMENT);
      i == 1 ? (put_classes(), put_roots()) : put_objects(LARGE_BYTES);
      put_node(0x5000 * i, 0, 0);
      toy_dump_close(&toy);
    }
    FILE *file = fopen(text_format("%s/d%s", folder, endings[i]).chars, "w");
    cr_assert(file && fwrite(toy.bytes.bytes, toy.bytes.size_bytes - 1, 1, file) == 1 && fclose(file) == 0);
  }
  const Dump *dump = toy_dump_read(text_format("%s/d", folder).chars);
  for (int i = 0; i < 3; i++)
    unlink(text_format("%s/d%s", folder, endings[i]).chars);
  rmdir(folder);
  cr_assert(dump->object_count == 10 && has(dump->missing, "names are lost") && !dump->lost_roots, "%s", dump->missing);
  cr_assert(toy_dump_find(dump->graph, "class <class 0x400>"));
  cr_assert_str_eq(dump->graph->string(dump->graph, toy_dump_find(dump->graph, "java.lang.String")).chars, "a€😀");
}

Test(dump, goes_on_after_a_damaged_segment) {
  put_names("1.0.2", 8);
  toy_dump_open(&toy, HPROF_SEGMENT);
  put_classes();
  put_roots();
  TOY_PUT(&toy, "188", 0x55, 0, 0);
  put_node(0x5000, 0, 0);
  toy_dump_close(&toy);
  toy_dump_open(&toy, HPROF_SEGMENT);
  put_objects(10);
  put_end();
  const Dump *dump = read_toy();
  cr_assert(has(dump->missing, "it is damaged near byte") && !dump->lost_roots && dump->object_count == 10);
}

Test(dump, says_that_gzip_is_damaged) {
  put_dump(8, LARGE_BYTES);
  Text path = toy_dump_pipe(&toy, toy.bytes.size_bytes, "gzip < $f | head -c -8; printf 12345678");
  cr_assert(has(toy_dump_read(path.chars)->missing, "bad gzip data"));
}

Test(dump, refuses_a_class_that_is_its_own_superclass) {
  put_names("1.0.2", 8);
  toy_dump_open(&toy, HPROF_SEGMENT);
  begin_class(NODE, NODE);
  TOY_PUT(&toy, "22", 0, 0);
  put_end();
  cr_assert(has(refusal_of_toy().chars, "shop.Node has 4096 superclasses or more, or is its own"));
}

Test(dump, refuses_other_files_by_name) {
  static const struct {
    const char start[32], *refusal;
    DumpProbe probe;
  } files[] = {
      {"\0\22portable heap dump", "OpenJ9 portable heap dump", DUMP_FOUND},
      {"\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\4", "core file", DUMP_FOUND},
      {"PK\3\4", "zip archive", DUMP_FOUND},
      {"BZh91AY&SY", "bzip2", DUMP_FOUND},
      {"JAVA PROFILE 1.0.1, created Mon", "HPROF as text", DUMP_FOUND},
      {"JAVA PROFILE 1.0.2\0\0\0\0\5", "ids have 5 bytes", DUMP_FOUND},
      {"FLR", "a recording", DUMP_NONE},
      {"\xca\xfe\xba\xbe", "no heap dump", DUMP_NONE},
  };
  for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
    toy.bytes.size_bytes = 0;
    buffer_append(&toy.bytes, files[i].start, sizeof files[i].start);
    cr_assert(has(refusal_of_toy().chars, files[i].refusal), "%s", refusal_of_toy().chars);
    cr_assert_eq(dump_probe(toy_dump_file(&toy, toy.bytes.size_bytes).chars), files[i].probe);
  }
  cr_assert_str_eq(toy_dump_refusal(toy_dump_file(&toy, 0).chars).chars, "it is empty");
  cr_assert_str_eq(toy_dump_refusal("/").chars, "Is a directory");
  cr_assert_str_eq(toy_dump_refusal("absent.hprof").chars, "No such file or directory");
  cr_assert(dump_probe("absent.hprof") == DUMP_FOUND && dump_probe("Main") == DUMP_NONE);
  cr_assert(dump_probe("/proc/self/exe") == DUMP_NONE && dump_probe("-") == DUMP_PIPE);
}
