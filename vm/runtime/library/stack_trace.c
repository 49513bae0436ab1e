// Records stack traces cheaply, and turns them into StackTraceElements only when somebody looks.
//
// Throwable.backtrace holds a long[] with one packed point for each frame. Point 0 is where the throwable was made,
// and the frames follow it. If any of their classes could unload, the field holds instead an Object[] of that array
// and, beside each point, the mirror of its class.
//
// Only the first version of a class is sure to be there later. So a frame of another has its line in place of its bci,
// and point 0 then has the version's serial number in place of the class.
#include "vm/runtime/library/stack_trace.h"

#include "gc/base/memory.h"
#include "vm/base/options.h"
#include "vm/runtime/classes/revision.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/loading/module.h"

#include <sys/param.h>

enum { USUAL_DEPTH = 1024, RESERVED_DEPTH = 32 };

typedef struct {
  uint32_t class_id : 31; // 0 for no point.
  bool is_revised : 1;
  uint16_t method_index, place;
} PackedPoint;

_Static_assert(sizeof(PackedPoint) == sizeof(int64_t), "a point is one element of a long[]");

typedef struct {
  int32_t depth;
  bool may_unload;
} TraceSummary;

enum { NO_LINE = UINT16_MAX };

static PackedPoint pack(const Method *method, uint32_t bci) {
  bool is_revised = method->file != &method->holder->first_file && method->bytecode;
  return (PackedPoint){method->holder->id, is_revised, method_index(method),
                       is_revised ? (uint32_t)method_line_number(method, bci) : bci};
}

static TracePoint unpack(PackedPoint point) {
  const Class *class = class_table[point.class_id];
  if (point.is_revised)
    return (TracePoint){&class->methods[point.method_index], point.place == NO_LINE ? -1 : point.place};
  return trace_point_at(&class->first_file.methods[point.method_index], point.place);
}

// Moves `walker` past the frames of fillInStackTrace and of the constructors. Returns false at the stack's end.
static bool skip_construction(FrameWalker *walker, const Class *throwable) {
  bool more = frame_walker_next(walker);
  while (more && symbol_is(method_name(walker->method), "fillInStackTrace") &&
         class_is_subtype(throwable, walker->method->holder))
    more = frame_walker_next(walker);
  while (more && (walker->method->traits & METHOD_CONSTRUCTOR) && class_is_subtype(throwable, walker->method->holder))
    more = frame_walker_next(walker);
  return more;
}

// `points` has room for 1 + `max_depth`.
static TraceSummary record(const Thread *t, GcRef throwable, PackedPoint *points, int32_t max_depth) {
  TraceSummary summary = {0};
  FrameWalker walker = frame_walker_start(&t->stack);
  bool more = skip_construction(&walker, class_of(throwable));
  points[0] = more && !(walker.method->traits & METHOD_HIDDEN) ? pack(walker.method, walker.bci) : (PackedPoint){0};
  if (points[0].is_revised)
    points[0] = (PackedPoint){walker.method->file->revision->serial, true, points[0].method_index, walker.bci};
  for (; more && summary.depth < max_depth; more = frame_walker_next(&walker)) {
    if (walker.method->traits & METHOD_HIDDEN && !options.show_hidden_frames)
      continue;
    const Class *holder = walker.method->holder;
    points[++summary.depth] = pack(walker.method, walker.bci);
    summary.may_unload |= !holder->permanent;
  }
  if (summary.depth == 0)
    points[0] = (PackedPoint){0};
  return summary;
}

static PackedPoint *points_of(GcRef backtrace) {
  bool with_mirrors = class_of(backtrace)->element_type == TYPE_REFERENCE;
  return gc_array_elements(with_mirrors ? array_references(backtrace)[0] : backtrace);
}

static GcRef backtrace_of(GcRef throwable) {
  return field_get_reference((Handle){&throwable}, JDK_THROWABLE_BACKTRACE);
}

static void hold_classes(GcRef backtrace, int32_t depth) {
  const PackedPoint *points = points_of(backtrace);
  for (int32_t i = 1; i <= depth; i++)
    gc_store(array_references(backtrace) + i, gc_type_owner(points[i].class_id));
}

static bool backtrace_new(Thread *t, Handle throwable, int32_t depth, bool with_mirrors) {
  HANDLE_SCOPE(scope, t);
  Handle points = handle_new(&scope), backtrace = points;
  TRY(array_new_primitive(t, TYPE_LONG, 1 + depth, points));
  if (with_mirrors) {
    backtrace = handle_new(&scope);
    TRY(jdk_array_new(t, JDK_OBJECT, 1 + depth, backtrace));
    array_set_reference(backtrace, 0, points);
  }
  field_set_reference(throwable, JDK_THROWABLE_BACKTRACE, backtrace);
  return true;
}

// The most frames that the options allow. A large limit is cut to the frames that there are.
static int32_t depth_limit(const Thread *t) {
  int64_t limit = !options.stack_traces ? 0 : options.max_trace_depth ? options.max_trace_depth : INT32_MAX;
  if (limit <= USUAL_DEPTH)
    return (int32_t)limit;
  int32_t depth = 0;
  for (FrameWalker w = frame_walker_start(&t->stack); depth < limit && frame_walker_next(&w);)
    depth++;
  return depth;
}

bool throwable_fill_stack_trace(Thread *t, Handle throwable) {
  int32_t max_depth = depth_limit(t);
  PackedPoint usual[1 + USUAL_DEPTH];
  AUTO_FREE PackedPoint *deep =
      max_depth > USUAL_DEPTH ? memory_resize(NULL, 1 + (size_t)max_depth, sizeof *deep) : NULL;
  PackedPoint *points = deep ? deep : usual;
  TraceSummary summary = record(t, handle_get(throwable), points, max_depth);
  TRY(backtrace_new(t, throwable, summary.depth, summary.may_unload));
  GcRef backtrace = backtrace_of(handle_get(throwable));
  memcpy(points_of(backtrace), points, (1 + summary.depth) * sizeof *points);
  if (summary.may_unload)
    hold_classes(backtrace, summary.depth);
  field_set_int(throwable, JDK_THROWABLE_DEPTH, summary.depth);
  return true;
}

bool throwable_reserve_stack_trace(Thread *t, Handle throwable) {
  field_set_int(throwable, JDK_THROWABLE_DEPTH, 0);
  return backtrace_new(t, throwable, RESERVED_DEPTH, true);
}

void throwable_refill_stack_trace(const Thread *t, GcRef throwable) {
  GcRef backtrace = backtrace_of(throwable);
  if (class_of(backtrace)->element_type != TYPE_REFERENCE) // The program has filled it in itself since.
    return;
  int32_t depth = record(t, throwable, points_of(backtrace), MIN(gc_array_length(backtrace) - 1, depth_limit(t))).depth;
  hold_classes(backtrace, depth);
  field_set_int((Handle){&throwable}, JDK_THROWABLE_DEPTH, depth);
}

bool stack_trace_elements_fill(Thread *t, Handle elements, Handle backtrace) {
  HANDLE_SCOPE(scope, t);
  Handle element = handle_new(&scope);
  for (int32_t i = 0; i < gc_array_length(handle_get(elements)); i++) {
    handle_set(element, array_get_reference(elements, i));
    TRY(stack_trace_element_fill(t, element, unpack(points_of(handle_get(backtrace))[1 + i])));
  }
  return true;
}

Method *throwable_origin(GcRef throwable, uint32_t *bci) {
  GcRef backtrace = backtrace_of(throwable);
  const PackedPoint *points = backtrace == GC_NULL ? NULL : points_of(backtrace);
  if (!points || points[0].class_id == 0)
    return NULL;
  const Class *class = class_table[points[1].class_id];
  const ClassFile *file = points[0].is_revised ? revision_find(class, points[0].class_id) : &class->first_file;
  *bci = points[0].place;
  return file ? &file->methods[points[0].method_index] : NULL;
}

Trace stack_trace_capture(HandleScope *scope, const Thread *thread, uint32_t max_depth) {
  uint32_t depth = 0;
  for (FrameWalker w = frame_walker_start(&thread->stack); depth < max_depth && frame_walker_next(&w);)
    depth++;
  Trace trace = {memory_allocate(depth, sizeof(TracePoint)), 0};
  for (FrameWalker w = frame_walker_start(&thread->stack); trace.count < depth && frame_walker_next(&w);) {
    trace.points[trace.count++] = trace_point_at(w.method, w.bci);
    if (!w.method->holder->permanent)
      handle_of(scope, class_mirror(w.method->holder));
  }
  return trace;
}

// ---- StackTraceElement

static bool set_text(Thread *t, Handle element, JdkField field, const char *text) {
  return !text || field_set_symbol(t, element, field, symbol_of(text));
}

bool stack_trace_element_fill(Thread *t, Handle element, TracePoint point) {
  const Class *class = point.method->holder;
  Symbol source = class_file_source(point.method->file); // A collection may free that version of the class.
  AUTO_FREE char *file_name = source.bytes ? symbol_to_text(source) : NULL;
  field_set_class(element, JDK_TRACE_ELEMENT_CLASS, class);
  field_set_int(element, JDK_TRACE_ELEMENT_LINE_NUMBER, point.line);
  return set_text(t, element, JDK_TRACE_ELEMENT_LOADER_NAME, class->loader->name) &&
         set_text(t, element, JDK_TRACE_ELEMENT_MODULE_NAME, class_module(class)->name) &&
         set_text(t, element, JDK_TRACE_ELEMENT_MODULE_VERSION, class_module(class)->version) &&
         set_text(t, element, JDK_TRACE_ELEMENT_CLASS_NAME, class->binary_name) &&
         field_set_symbol(t, element, JDK_TRACE_ELEMENT_METHOD_NAME, method_name(point.method)) &&
         set_text(t, element, JDK_TRACE_ELEMENT_FILE_NAME, file_name);
}

bool stack_trace_elements_new(Thread *t, const TracePoint *points, uint32_t count, Handle out) {
  HANDLE_SCOPE(scope, t);
  Handle element = handle_new(&scope);
  TRY(jdk_array_new(t, JDK_TRACE_ELEMENT, (int32_t)count, out));
  for (uint32_t i = 0; i < count; i++) {
    TRY(jdk_object_new(t, JDK_TRACE_ELEMENT, element) && stack_trace_element_fill(t, element, points[i]));
    array_set_reference(out, (int32_t)i, element);
  }
  return true;
}

bool stack_trace_elements_shown(Thread *t, Trace trace, Handle out) {
  AUTO_FREE TracePoint *points = trace.points;
  uint32_t shown = 0;
  for (uint32_t i = 0; i < trace.count; i++)
    if (!(points[i].method->traits & METHOD_HIDDEN))
      points[shown++] = points[i];
  return stack_trace_elements_new(t, points, shown, out);
}
