// Every writer puts a name before its first use, so each record is resolved as it is read. A million virtual threads
// have many millions of frames but few different ones, and those are shared.
#include "profiler/dumps/names.h"

#include "gc/memory.h"
#include "profiler/text.h"

#include <inttypes.h>

enum { LONGEST_NAME_BYTES = UINT16_MAX, MOST_FRAMES = INPUT_WINDOW_BYTES / 8, MANY_FRAMES = 1 << 14 };

static const char *keep(DumpNames *names, Text text) { return jfr_pool_keep_string(&names->pool, text.chars); }

const char *names_text(const DumpNames *names, uint64_t id) { return table_get(&names->texts, id) ?: "?"; }

const char *names_class(DumpNames *names, uint64_t class_id) {
  return table_get(&names->class_names, class_id) ?: keep(names, text_format("<class %#" PRIx64 ">", class_id));
}

static void read_name(DumpNames *names, Input *input, uint32_t size_bytes) {
  uint64_t id = input_number(input, names->id_bytes);
  size_t length = gc_min(size_bytes - names->id_bytes, LONGEST_NAME_BYTES);
  if (input_need(input, length))
    table_put(&names->texts, id, memcpy(bump_allocate(&names->pool.arena, length + 1), input->at, length));
}

static void read_class(DumpNames *names, Input *input) {
  uint64_t serial = input_number(input, 4), id = input_number(input, names->id_bytes);
  input_skip(input, 4);
  Text name = text_class_name(names_text(names, input_number(input, names->id_bytes)));
  char *hidden = strstr(name.chars, "+0x"); // HotSpot's own spelling of what Class.getName has after a slash.
  if (hidden)
    *hidden = '/';
  table_put(&names->class_names, id, (void *)keep(names, name));
  if (id)
    table_put(&names->class_ids, serial, (void *)id);
}

static void read_frame(DumpNames *names, Input *input) {
  uint64_t id = input_number(input, names->id_bytes), values[5], hash = 0;
  for (uint32_t i = 0; i < 5; i++) { // The method's name and descriptor, the source file, the class and the line.
    values[i] = input_number(input, i < 3 ? names->id_bytes : 4);
    hash = hash_mix(hash, values[i]);
  }
  DumpFrame *frame = table_get(&names->distinct, hash);
  if (!frame) {
    frame = bump_allocate(&names->pool.arena, sizeof *frame);
    frame->class_id = table_sum(&names->class_ids, values[3]);
    const char *source = table_get(&names->texts, values[2]);
    frame->class = (RecordedClass){.name = names_class(names, frame->class_id)};
    frame->class.source_file = source && source[0] ? source : NULL;
    frame->class.hidden = strchr(frame->class.name, '/');
    frame->method = (RecordedMethod){.type = &frame->class,
                                     .name = names_text(names, values[0]),
                                     .descriptor = names_text(names, values[1]),
                                     .hidden = frame->class.hidden};
    frame->recorded = (RecordedStackFrame){.method = &frame->method, .line = (int32_t)values[4]};
    frame->local_name = keep(names, text_format("local variable in %s", text_method(&frame->method).chars));
    frame->parked_name = keep(names, text_format("parked in %s", text_method(&frame->method).chars));
    frame->class_name = keep(names, text_format("running method %s", text_method(&frame->method).chars));
    table_put(&names->distinct, hash, frame);
  }
  table_put(&names->frames, id, frame);
}

static void read_trace(DumpNames *names, Input *input, uint32_t size_bytes) {
  uint64_t serial = input_number(input, 4);
  input_skip(input, 4);
  uint32_t count = gc_min(input_number(input, 4), gc_min((size_bytes - 12) / names->id_bytes, MOST_FRAMES));
  if (!input_need(input, (size_t)count * names->id_bytes))
    return;
  DumpTrace *trace = bump_allocate(&names->pool.arena, sizeof *trace + count * sizeof *trace->frames);
  for (; trace->count < count; trace->count++)
    trace->frames[trace->count] = table_get(&names->frames, input_number(input, names->id_bytes));
  const DumpFrame *top = count > 0 ? trace->frames[0] : NULL;
  trace->is_failing =
      top && strcmp(top->method.name, "<init>") == 0 && strcmp(top->class.name, "java.lang.OutOfMemoryError") == 0;
  names->failing = trace->is_failing ? trace : names->failing;
  table_put(&names->traces, serial, trace);
  // Only the old profiling agent, whose ids have four bytes, uses a frame in two traces.
  if (names->id_bytes == 8 && names->frames.count > MANY_FRAMES)
    table_clear(&names->frames);
}

void names_read(DumpNames *names, Input *input, HprofRecord tag, uint32_t size_bytes) {
  uint64_t end = input_position(input) + size_bytes;
  if (tag == HPROF_NAME && size_bytes >= names->id_bytes)
    read_name(names, input, size_bytes);
  else if (tag == HPROF_LOAD_CLASS && size_bytes >= 8 + 2 * names->id_bytes)
    read_class(names, input);
  else if (tag == HPROF_FRAME && size_bytes >= 8 + 4 * names->id_bytes)
    read_frame(names, input);
  else if (tag == HPROF_TRACE && size_bytes >= 12)
    read_trace(names, input, size_bytes);
  input_skip(input, end - input_position(input));
}

void names_free(DumpNames *names) {
  Table *tables[] = {&names->texts,  &names->class_names, &names->class_ids,
                     &names->frames, &names->traces,      &names->distinct};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
    table_clear(tables[i]);
  jfr_pool_clear(&names->pool);
  *names = (DumpNames){0};
}
