// An HPROF file is a list of big-endian records: first names, classes and stack traces, then segments that hold a
// subrecord for each root, class and object. Identifiers are four bytes here. An object's is its reference, a class's
// is its mirror's, and names and frames are numbered as they are written.
//
// HPROF has no place for the instance fields of a mirror, so those that are references are listed among its statics.
// Nor can it say that an object has frames. So, as in HotSpot's dumps, a parked virtual thread is listed as a thread
// with roots, though only if something does reach it.
#include "vm/diagnostics/heap_dump.h"

#include "gc/base/table.h"
#include "gc/memory.h"
#include "profiler/hprof.h"
#include "vm/base/clock.h"
#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/diagnostics/gzip.h"
#include "vm/runtime/classes/class.h"
#include "vm/runtime/heap/typed_access.h"
#include "vm/virtual_threads/saved_stack.h"
#include "vm/virtual_threads/virtual_thread.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  ID_BYTES = 4,
  EMPTY_TRACE = 1,
  MAX_FRAMES = 1024,
  BUFFER_BYTES = GZIP_BLOCK_BYTES,
  SMALL_SUBRECORD_BYTES = 64,                    // No subrecord has more, besides its fields or elements.
  FIELD_BYTES = ID_BYTES + 1 + sizeof(uint64_t), // The most that one takes in its class's subrecord.
};

typedef struct {
  const Class *class;  // NULL if it is not in the dump.
  uint32_t first_name; // Those of its fields follow in order.
  uint32_t instance_bytes;
} NamedClass;

typedef struct {
  GcObjectVisitor objects;
  GcRootVisitor roots;
  FILE *file;
  Gzip *gzip; // NULL if the file is not compressed.
  // Threads are numbered by their serials. The virtual threads that they carry follow, and then those that are parked.
  uint64_t last_serial, failing_serial; // The second is of the thread that ran out of memory, or 0.
  LIST_OF(GcRef) parked;
  Table frame_ids; // By method and bytecode index.
  int error;
  uint32_t last_id;
  NamedClass *classes; // By class id.
  uint32_t first_mirror_name;
  uint8_t *segment; // The open segment's first subrecord, in the buffer, or NULL.
  uint64_t written_bytes, buffered_bytes;
  uint8_t buffer[BUFFER_BYTES]; // A call of stdio for each value would take most of the time.
} Dump;

static void flush(Dump *dump) {
  if (dump->buffered_bytes > 0 && !dump->error) {
    size_t written_bytes = dump->gzip
                               ? gzip_write(dump->gzip, dump->buffer, dump->buffered_bytes, dump->file)
                               : fwrite(dump->buffer, dump->buffered_bytes, 1, dump->file) * dump->buffered_bytes;
    dump->error = written_bytes == 0 ? errno : 0;
    dump->written_bytes += written_bytes;
  }
  dump->buffered_bytes = 0;
}

static inline void put(Dump *dump, uint64_t value, uint32_t size_bytes) {
  if (dump->buffered_bytes > BUFFER_BYTES - sizeof value)
    flush(dump);
  uint64_t bytes = htobe64(value << (64 - 8 * size_bytes));
  memcpy(dump->buffer + dump->buffered_bytes, &bytes, sizeof bytes);
  dump->buffered_bytes += size_bytes;
}

static void put_bytes(Dump *dump, const void *bytes, size_t size_bytes) {
  for (size_t done = 0, piece; done < size_bytes; done += piece) {
    if (dump->buffered_bytes == BUFFER_BYTES)
      flush(dump);
    piece = gc_min(size_bytes - done, BUFFER_BYTES - dump->buffered_bytes);
    memcpy(dump->buffer + dump->buffered_bytes, (const uint8_t *)bytes + done, piece);
    dump->buffered_bytes += piece;
  }
}

#define PUT_WORDS(dump, ...) \
  put_words(dump, (uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__} / sizeof(uint32_t))
static inline void put_words(Dump *dump, const uint32_t *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    put(dump, words[i], 4);
}

static inline void put_value(Dump *dump, const uint8_t *address, BasicType type) {
  put(dump, load_typed(address, type, __ATOMIC_RELAXED), 1U << type_size_shift(type));
}

static void begin_record(Dump *dump, HprofRecord tag, uint32_t size_bytes) {
  put(dump, tag, 1);
  PUT_WORDS(dump, 0, size_bytes);
}

static uint32_t put_name(Dump *dump, Symbol name) {
  begin_record(dump, HPROF_NAME, ID_BYTES + name.length);
  put(dump, ++dump->last_id, ID_BYTES);
  put_bytes(dump, name.bytes, name.length);
  return dump->last_id;
}

// Segments. A compressed file cannot be gone back over, so a segment ends within the buffer, where its length is then
// filled in. A subrecord too large for that is a segment by itself.

static void end_segment(Dump *dump) {
  if (dump->segment) {
    uint32_t length = htobe32(dump->buffer + dump->buffered_bytes - dump->segment);
    memcpy(dump->segment - sizeof length, &length, sizeof length);
  }
  dump->segment = NULL;
}

// `body_bytes` follow the tag. The figure need be exact only for a subrecord that may not fit in the buffer.
static void begin_subrecord(Dump *dump, HprofSubrecord tag, uint64_t body_bytes) {
  if (!dump->segment || dump->buffered_bytes + body_bytes + SMALL_SUBRECORD_BYTES > BUFFER_BYTES) {
    end_segment(dump);
    flush(dump);
    begin_record(dump, HPROF_SEGMENT, (uint32_t)(1 + body_bytes));
    if (dump->buffered_bytes + body_bytes + SMALL_SUBRECORD_BYTES <= BUFFER_BYTES)
      dump->segment = dump->buffer + dump->buffered_bytes;
  }
  put(dump, tag, 1);
}

// Classes.

static uint32_t field_count(const Class *class) { return class->field_count + class->injected_field_count; }
static bool is_static(const Field *field) { return field->flags & ACC_STATIC; }

// The class that an object is the mirror of, unless that is primitive: such mirrors are dumped as instances.
static const Class *mirrored_class(GcRef object) {
  const Class *class = class_of(object) == jdk_loaded_class(JDK_CLASS) ? class_from_mirror(object) : NULL;
  return class && !class_is_primitive(class) && class_mirror(class) == object ? class : NULL;
}

static uint32_t instance_data_bytes(const Class *class) {
  uint32_t size_bytes = 0;
  for (; class; class = class->super)
    for (uint32_t i = 0; i < field_count(class); i++)
      size_bytes += is_static(&class->fields[i]) ? 0 : 1U << type_size_shift(class->fields[i].type);
  return size_bytes;
}

static void name_class(GcObjectVisitor *visitor, GcRef object) {
  Dump *dump = (Dump *)visitor;
  const Class *class = mirrored_class(object);
  if (!class)
    return;
  uint32_t name = put_name(dump, class->name);
  for (uint32_t i = 0; i < field_count(class); i++)
    put_name(dump, field_name(&class->fields[i]));
  begin_record(dump, HPROF_LOAD_CLASS, 8 + 2 * ID_BYTES);
  PUT_WORDS(dump, class->id, object, EMPTY_TRACE, name);
  dump->classes[class->id] = (NamedClass){class, name + 1, instance_data_bytes(class)};
}

static void name_mirror_fields(Dump *dump) {
  const Class *class = jdk_loaded_class(JDK_CLASS);
  dump->first_mirror_name = dump->last_id + 1;
  for (uint32_t i = 0; i < field_count(class); i++) {
    AUTO_FREE char *name = memory_format("<%.*s>", SYMBOL_ARGS(field_name(&class->fields[i])));
    put_name(dump, symbol_of(name));
  }
}

typedef enum { STATIC_FIELDS, INSTANCE_FIELDS, INSTANCE_REFERENCES } FieldChoice;

static bool is_chosen(const Field *field, FieldChoice choice) {
  return is_static(field) == (choice == STATIC_FIELDS) &&
         (choice != INSTANCE_REFERENCES || field->type == TYPE_REFERENCE);
}

static uint32_t count_fields(const Class *class, FieldChoice choice) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < field_count(class); i++)
    count += is_chosen(&class->fields[i], choice);
  return count;
}

// Puts the name and type of each, and its value if `object` is not null.
static void put_fields(Dump *dump, NamedClass named, FieldChoice choice, GcRef object) {
  for (uint32_t i = 0; i < field_count(named.class); i++) {
    const Field *field = &named.class->fields[i];
    if (!is_chosen(field, choice))
      continue;
    put(dump, named.first_name + i, ID_BYTES);
    put(dump, field->type == TYPE_REFERENCE ? HPROF_OBJECT : field->type, 1);
    if (object != GC_NULL)
      put_value(dump, (uint8_t *)gc_address(object) + field->offset_bytes, field->type);
  }
}

// Tools that believe this size take that of java.lang.Object, with four bytes for the length, as the header of an
// array.
static uint32_t stated_size_bytes(const Class *class) {
  if (class == jdk_loaded_class(JDK_OBJECT))
    return GC_ARRAY_ELEMENTS_OFFSET - sizeof(int32_t);
  return class_is_array(class) ? 0 : class->instance_size_bytes;
}

static void dump_class(Dump *dump, NamedClass named) {
  const Class *class = named.class;
  NamedClass mirror_class = {.class = jdk_loaded_class(JDK_CLASS), .first_name = dump->first_mirror_name};
  GcRef mirror = class_mirror(class), loader = *(GcRef *)jdk_field_address(mirror, JDK_CLASS_CLASS_LOADER);
  uint32_t statics = count_fields(class, STATIC_FIELDS), hidden = count_fields(mirror_class.class, INSTANCE_REFERENCES);
  hidden = statics + hidden <= UINT16_MAX ? hidden : 0;
  begin_subrecord(dump, HPROF_CLASS, (uint64_t)(field_count(class) + hidden) * FIELD_BYTES);
  PUT_WORDS(dump, mirror, EMPTY_TRACE, class->super ? class_mirror(class->super) : GC_NULL, loader);
  PUT_WORDS(dump, GC_NULL, GC_NULL, 0, 0, stated_size_bytes(class)); // Signers, protection domain, two reserved.
  put(dump, 0, 2);                                                   // Constants.
  put(dump, statics + hidden, 2);
  put_fields(dump, named, STATIC_FIELDS, mirror);
  if (hidden > 0)
    put_fields(dump, mirror_class, INSTANCE_REFERENCES, mirror);
  put(dump, count_fields(class, INSTANCE_FIELDS), 2);
  put_fields(dump, named, INSTANCE_FIELDS, GC_NULL);
}

// Objects.

static void dump_instance(Dump *dump, GcRef object, const Class *class) {
  begin_subrecord(dump, HPROF_INSTANCE, 8 + 2 * ID_BYTES + dump->classes[class->id].instance_bytes);
  PUT_WORDS(dump, object, EMPTY_TRACE, class_mirror(class), dump->classes[class->id].instance_bytes);
  for (; class; class = class->super)
    for (const Field *field = class->fields; field < class->fields + field_count(class); field++)
      if (!is_static(field))
        put_value(dump, (uint8_t *)gc_address(object) + field->offset_bytes, field->type);
}

// A subrecord cannot span segments, so an array of about 4 GB or more loses its end.
static void dump_array(Dump *dump, GcRef array, const Class *class) {
  BasicType type = class->element_type;
  uint32_t shift = type_size_shift(type), length = gc_min(gc_array_length(array), (UINT32_MAX - 32) >> shift);
  begin_subrecord(dump, type == TYPE_REFERENCE ? HPROF_OBJECT_ARRAY : HPROF_PRIMITIVE_ARRAY,
                  8 + ID_BYTES + (type == TYPE_REFERENCE ? ID_BYTES : 1) + ((uint64_t)length << shift));
  PUT_WORDS(dump, array, EMPTY_TRACE, length);
  if (type == TYPE_REFERENCE)
    put(dump, class_mirror(class), ID_BYTES);
  else
    put(dump, type, 1);
  if (shift == 0)
    put_bytes(dump, gc_array_elements(array), length);
  for (size_t i = 0; shift > 0 && i < length; i++)
    put_value(dump, (uint8_t *)gc_array_elements(array) + (i << shift), type);
}

static void dump_object(GcObjectVisitor *visitor, GcRef object) {
  const Class *class = class_of(object);
  if (class_is_array(class))
    dump_array((Dump *)visitor, object, class);
  else if (!mirrored_class(object))
    dump_instance((Dump *)visitor, object, class);
}

// Threads and roots.

static uint32_t trace_serial(const Thread *thread) { return EMPTY_TRACE + (uint32_t)thread->serial; }

static uint32_t put_frame(Dump *dump, const Class *class, Symbol method, Symbol descriptor, int32_t line) {
  uint32_t names[] = {put_name(dump, method), put_name(dump, descriptor),
                      put_name(dump, class_file_source(class->file))};
  begin_record(dump, HPROF_FRAME, 8 + 4 * ID_BYTES);
  dump->last_id++;
  PUT_WORDS(dump, dump->last_id, names[0], names[1], names[2], class->id, line);
  return dump->last_id;
}

static uint32_t frame_id(Dump *dump, const Method *method, uint32_t bci) {
  uint64_t key = (uintptr_t)method << 16 | bci;
  if (!table_get(&dump->frame_ids, key))
    table_add(&dump->frame_ids, key,
              put_frame(dump, method->holder, method_name(method), method_descriptor(method),
                        method->flags & ACC_NATIVE ? HPROF_LINE_NATIVE : method_line_number(method, bci)));
  return (uint32_t)table_sum(&dump->frame_ids, key);
}

// Tools know the thread that ran out of memory by a frame of the error's constructor, which it does not really have.
static void put_trace(Dump *dump, const Thread *thread) {
  uint32_t frames[MAX_FRAMES], count = 0;
  if (thread->serial == dump->failing_serial)
    frames[count++] =
        put_frame(dump, jdk_loaded_class(JDK_OUT_OF_MEMORY_ERROR), symbol_of("<init>"), symbol_of("()V"), 0);
  for (FrameWalker w = frame_walker_start(&thread->stack); count < MAX_FRAMES && frame_walker_next(&w);)
    frames[count++] = frame_id(dump, w.method, w.bci);
  begin_record(dump, HPROF_TRACE, 12 + count * ID_BYTES);
  PUT_WORDS(dump, trace_serial(thread), (uint32_t)thread->serial, count);
  put_words(dump, frames, count);
}

// The innermost frame of `method` in the thread's trace, or -1.
static int32_t frame_number(const Dump *dump, const Thread *thread, const Method *method) {
  FrameWalker w = frame_walker_start(&thread->stack);
  for (int32_t number = thread->serial == dump->failing_serial; method && number < MAX_FRAMES && frame_walker_next(&w);
       number++)
    if (w.method == method)
      return number;
  return -1;
}

static Thread part_of(const Dump *dump, const Thread *thread, bool is_virtual) {
  Thread part = is_virtual ? thread_virtual_part(thread) : thread_own_part(thread);
  part.serial = thread->serial + (is_virtual ? dump->last_serial : 0);
  return part;
}

static void put_thread_root(Dump *dump, const Thread *thread) {
  begin_subrecord(dump, HPROF_ROOT_THREAD_OBJECT, 0);
  PUT_WORDS(dump, thread->object, (uint32_t)thread->serial, trace_serial(thread));
}

static void put_local_root(Dump *dump, const Thread *thread, GcRef object, const Method *method) {
  begin_subrecord(dump, method ? HPROF_ROOT_JAVA_FRAME : HPROF_ROOT_JNI_LOCAL, 0);
  PUT_WORDS(dump, object, (uint32_t)thread->serial, frame_number(dump, thread, method));
}

typedef struct {
  StackRootVisitor base;
  const GcRef *missing;
} SlotSearch;

static void find_slot(StackRootVisitor *self, GcRef *slot, const Method *) { // NOLINT(*non-const-parameter)
  if (((SlotSearch *)self)->missing == slot)
    ((SlotSearch *)self)->missing = NULL;
}

// A slot's address does not tell, since machine code has its own on the C stack.
static bool is_carried(const Thread *thread, const GcRef *slot) {
  TRY(thread->stack.floor && slot != &thread->object);
  SlotSearch search = {{find_slot}, slot};
  JavaStack own = thread_own_part(thread).stack;
  java_stack_visit_roots(&own, &search.base);
  return search.missing;
}

static void dump_root(GcRootVisitor *visitor, GcRef *slot, const GcRoot *root) { // NOLINT(*non-const-parameter)
  Dump *dump = GC_CONTAINER(visitor, Dump, roots);
  const Thread *thread = (const Thread *)root->mutator;
  bool in_thread = thread && thread->object != GC_NULL;
  if (in_thread && (root->kind == GC_ROOT_THREAD || root->kind == GC_ROOT_STACK || root->kind == GC_ROOT_LOCAL)) {
    Thread part = part_of(dump, thread, is_carried(thread, slot));
    if (root->kind != GC_ROOT_THREAD)
      put_local_root(dump, &part, *slot, root->kind == GC_ROOT_STACK ? root->detail : NULL);
    else if (slot == &thread->object || thread->stack.floor)
      put_thread_root(dump, &part);
  } else if (root->kind == GC_ROOT_HANDLE) {
    begin_subrecord(dump, HPROF_ROOT_JNI_GLOBAL, 0);
    PUT_WORDS(dump, *slot, (uint32_t)(uintptr_t)slot);
  } else {
    bool is_class = root->kind == GC_ROOT_TYPE && mirrored_class(*slot);
    begin_subrecord(dump,
                    is_class                        ? HPROF_ROOT_STICKY_CLASS
                    : root->kind == GC_ROOT_MONITOR ? HPROF_ROOT_MONITOR_USED
                                                    : HPROF_ROOT_UNKNOWN,
                    0);
    put(dump, *slot, ID_BYTES);
  }
}

static void note_if_parked(GcObjectVisitor *visitor, GcRef object) {
  if (virtual_thread_saved_continuation(object) != GC_NULL)
    LIST_ADD(&((Dump *)visitor)->parked, object);
}

static Thread parked_thread(const Dump *dump, uint32_t index) {
  GcRef object = dump->parked.items[index];
  return (Thread){.object = object,
                  .stack = saved_stack_frames(virtual_thread_saved_continuation(object)),
                  .serial = 2 * dump->last_serial + 1 + index};
}

static bool put_traces(Dump *dump) {
  begin_record(dump, HPROF_TRACE, 12);
  PUT_WORDS(dump, EMPTY_TRACE, 0, 0);
  for (const Thread *thread = threads_first(); thread; thread = thread->next)
    for (int is_virtual = 0; thread->object != GC_NULL && is_virtual <= (thread->stack.floor != NULL); is_virtual++) {
      Thread part = part_of(dump, thread, is_virtual);
      put_trace(dump, &part);
    }
  dump->objects.visit = note_if_parked;
  TRY(!jdk_loaded_class(JDK_CONTINUATION) || gc_walk_heap(&dump->objects));
  for (uint32_t i = 0; i < dump->parked.count; i++) {
    Thread thread = parked_thread(dump, i);
    put_trace(dump, &thread);
  }
  return true;
}

typedef struct {
  Dump *dump;
  Thread thread;
} ParkedRoots;

static void put_saved_register(void *state, GcRef object, const Method *method) {
  const ParkedRoots *roots = state;
  put_local_root(roots->dump, &roots->thread, object, method);
}

static void dump_roots(Dump *dump) {
  dump->roots.visit = dump_root;
  gc_visit_roots(&dump->roots);
  for (uint32_t i = 0; i < dump->parked.count; i++) {
    ParkedRoots roots = {dump, parked_thread(dump, i)};
    put_thread_root(dump, &roots.thread);
    saved_stack_visit(virtual_thread_saved_continuation(roots.thread.object), put_saved_register, &roots);
  }
}

static bool dump_heap(Dump *dump, bool (*walk_heap)(GcObjectVisitor *visitor)) {
  static const char format[] = HPROF_MAGIC ".2";
  GcTypeId id_limit = gc_type_id_limit();
  AUTO_FREE NamedClass *classes = memory_allocate(id_limit, sizeof *classes);
  dump->classes = classes;
  put_bytes(dump, format, sizeof format);
  put(dump, ID_BYTES, 4);
  put(dump, clock_epoch_nanos() / 1000000, 8);
  name_mirror_fields(dump);
  dump->objects.visit = name_class;
  TRY(walk_heap(&dump->objects) && put_traces(dump));

  for (GcTypeId id = 1; id < id_limit; id++)
    if (classes[id].class)
      dump_class(dump, classes[id]);
  dump->objects.visit = dump_object;
  TRY(walk_heap(&dump->objects));
  dump_roots(dump);
  end_segment(dump);
  begin_record(dump, HPROF_END, 0);
  flush(dump);
  return true;
}

static int write_file(Thread *t, const HeapDumpRequest *request, FILE *file, uint64_t *size_bytes) {
  AUTO_FREE Dump *dump = memory_allocate(1, sizeof *dump);
  thread_enter_native(t);
  AUTO_FREE Gzip *gzip = request->gzip_level ? gzip_new(request->gzip_level) : NULL;
  int error = request->gzip_level && !gzip ? errno : 0;
  thread_leave_native(t);
  if (error)
    return error;
  dump->file = file;
  dump->gzip = gzip;
  threads_stop(t);
  for (const Thread *thread = threads_first(); thread; thread = thread->next)
    dump->last_serial = gc_max(dump->last_serial, thread->serial);
  dump->failing_serial = request->is_out_of_memory ? part_of(dump, t, t->stack.floor).serial : 0;
  error = dump_heap(dump, request->with_garbage ? gc_walk_heap_and_garbage : gc_walk_heap) ? dump->error : ENOMEM;
  threads_resume(t);
  free(dump->parked.items);
  table_clear(&dump->frame_ids);
  *size_bytes = dump->written_bytes;
  return error;
}

// A file is replaced and not reused, since others may be able to read it. A link is not followed.
int heap_dump_write(Thread *t, const HeapDumpRequest *request, uint64_t *size_bytes) {
  struct stat status;
  if (request->overwrite && lstat(request->path, &status) == 0 && S_ISREG(status.st_mode) && unlink(request->path) != 0)
    return errno;
  int descriptor = open(request->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0)
    return errno;
  FILE *file = fdopen(descriptor, "w");
  int error = file ? write_file(t, request, file, size_bytes) : errno;
  if ((file ? fclose(file) : close(descriptor)) != 0 && error == 0)
    error = errno;
  if (error != 0)
    unlink(request->path);
  return error;
}

// The caller frees it.
static char *out_of_memory_path(void) {
  AUTO_FREE char *path = options_expand_pid(options.heap_dump_path ? options.heap_dump_path : "");
  const char *ending = options.heap_dump_gzip_level ? ".gz" : "";
  struct stat status;
  if (!path[0])
    return memory_format("java_pid%d.hprof%s", getpid(), ending);
  if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
    return memory_format("%s/java_pid%d.hprof%s", path, getpid(), ending);
  return memory_format("%s", path);
}

// The messages are HotSpot's, and so is their going to standard output.
void heap_dump_on_full_space(Thread *t, const char *space) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  if (!options.heap_dump_on_out_of_memory || atomic_flag_test_and_set(&done))
    return;
  AUTO_FREE char *path = out_of_memory_path();
  FILE *out = console_out();
  fprintf(out, "java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", space, path);
  fflush(out);
  uint64_t start_nanos = gc_now_nanos(), size_bytes = 0;
  HeapDumpRequest request = {path, .is_out_of_memory = true,
                             .gzip_level = (int)gc_min(options.heap_dump_gzip_level, GZIP_BEST_LEVEL)};
  int error = heap_dump_write(t, &request, &size_bytes);
  if (error != 0)
    fprintf(out, "Unable to create %s: %s\n", path, strerror(error));
  else
    fprintf(out, "Heap dump file created [%" PRIu64 " bytes in %.3f secs]\n", size_bytes,
            (double)(gc_now_nanos() - start_nanos) / 1e9);
  fflush(out);
}
