// Fills the recorder's structs from the VM's. Names in a class file have no terminator, so they are copied.
//
// A recording also says whose code a class is, so that a view can blame the program before its libraries. A class is a
// dependency if it comes from a jar, unless that is the jar being run, or the class shares the first two parts of its
// package with the main class.
#include "vm/diagnostics/describe.h"

#include "profiler/leaks/java_names.h"
#include "profiler/text.h"
#include "vm/base/options.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/threads/thread.h"

// Room for the strings that the VM does not have as C strings.
typedef struct {
  char *next, *end;
} StringRoom;

#define STRING_ROOM(array) ((StringRoom){(array), (array) + sizeof(array)})

static const char *copy_symbol(Symbol symbol, StringRoom *strings) {
  if (!symbol.bytes || symbol.length >= (size_t)(strings->end - strings->next))
    return NULL;
  char *copy = memcpy(strings->next, symbol.bytes, symbol.length);
  copy[symbol.length] = '\0';
  strings->next += symbol.length + 1;
  return copy;
}

// ---- Whose code it is

static Symbol program;

// The launcher's command is the program and its arguments, joined by spaces. With -jar, the class path is the jar.
Symbol describe_program(void) {
  const char *given = options_property("sun.java.command"), *class_path = options_property("java.class.path");
  Symbol command = symbol_of(given ? given : "");
  if (class_path && strstr(class_path, ".jar") && symbol_starts_with(command, class_path))
    return symbol_of(basename(class_path));
  AUTO_FREE char *first = text_replace(symbol_to_text(symbol_slice(command, 0, strcspn(command.bytes, " "))), '.', '/');
  bool runs_source = strstr(first, jdk_package_name(JDK_SOURCE_LAUNCHER_PACKAGE)) && strlen(first) < command.length;
  const char *word = command.bytes + (runs_source ? strlen(first) + 1 : 0);
  return (Symbol){word, (uint32_t)strcspn(word, " ")};
}

static bool ends_with(Symbol symbol, Symbol end) {
  return symbol.length >= end.length &&
         symbol_equals(symbol_slice(symbol, symbol.length - end.length, symbol.length), end);
}

static void find_program(void) { program = describe_program(); }

static bool is_dependency(const Class *class) {
  Symbol source = symbol_of(class->source ? class->source : ""), jar = symbol_of(".jar");
  if (!ends_with(source, jar))
    return false;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_program);
  if (ends_with(program, jar))
    return !symbol_equals(symbol_of(basename(source.bytes)), program);
  return ends_with(program, symbol_of(".java")) ||
         !text_is_same_project(class->binary_name, class->name.length, program.bytes, program.length);
}

CodeOwner describe_owner(const Class *class) {
  if (class->owner == OWNER_UNKNOWN)
    ((Class *)class)->owner = is_dependency(class)                                                   ? OWNER_DEPENDENCY
                              : class->loader == &boot_loader || java_is_library(class->binary_name) ? OWNER_JDK
                                                                                                     : OWNER_PROGRAM;
  return class->owner;
}

// ---- Classes and code

static const RecordedClassLoader *describe_loader(const Loader *loader, ClassParts *room, StringRoom *strings) {
  room->loader = (RecordedClassLoader){.name = loader->name, .serial = loader->serial};
  if (loader == &boot_loader) {
    room->loader.name = "bootstrap";
  } else if (loader_object(loader) != GC_NULL) {
    const Class *type = class_of(loader_object(loader));
    room->loader_class = (RecordedClass){.name = type->binary_name, .modifiers = type->flags};
    room->loader.type = &room->loader_class;
  } else if (!loader->name) { // It is being unloaded, and only its description still says what it was.
    Symbol type_name = {loader->description, (uint32_t)strcspn(loader->description, " ")};
    room->loader_class = (RecordedClass){.name = copy_symbol(type_name, strings)};
    room->loader.type = &room->loader_class;
  }
  return &room->loader;
}

static const RecordedClass *describe_class(const Class *class, ClassParts *room, StringRoom *strings) {
  room->class = (RecordedClass){
      .loader = describe_loader(class->loader, room, strings),
      .name = class->binary_name,
      .modifiers = class->flags,
      .hidden = class->hidden,
      .source_file = class->kind == KIND_INSTANCE ? copy_symbol(class_file_source(class->file), strings) : NULL,
      .dependency = describe_owner(class) == OWNER_DEPENDENCY,
  };
  return &room->class;
}

const RecordedClass *describe_type(GcTypeId type, ClassDescription *room) {
  return class_table[type] ? describe_class(class_table[type], &room->parts, &STRING_ROOM(room->strings.text)) : NULL;
}

static const RecordedMethod *describe_method(const Method *method, const RecordedClass *holder, RecordedMethod *room,
                                             StringRoom *strings) {
  *room = (RecordedMethod){
      .type = holder,
      .name = copy_symbol(method_name(method), strings),
      .descriptor = copy_symbol(method_descriptor(method), strings),
      .modifiers = method->flags,
      .hidden = method->traits & METHOD_HIDDEN,
  };
  return room;
}

static RecordedStackFrame frame_of(const Method *method, uint32_t bci, const RecordedMethod *described) {
  bool native = method->flags & ACC_NATIVE;
  return (RecordedStackFrame){described, native ? -1 : method_line_number(method, bci), (int32_t)bci,
                              native ? "Native" : "Interpreted"};
}

RecordedStackFrame describe_frame(const Method *method, uint32_t bci, FrameDescription *room) {
  StringRoom strings = STRING_ROOM(room->strings);
  const RecordedClass *holder = describe_class(method->holder, &room->holder, &strings);
  return frame_of(method, bci, describe_method(method, holder, &room->method, &strings));
}

// A run of frames in one method or class shares its description, which spares the recorder most of its work.
const RecordedStackTrace *describe_stack(const Thread *thread, StackDescription *room) {
  StringRoom strings = STRING_ROOM(room->strings);
  RecordedStackTrace *trace = &room->trace;
  *trace = (RecordedStackTrace){.frames.items = room->frames};
  const Method *previous = NULL;
  const RecordedClass *holder = NULL;
  const RecordedMethod *method = NULL;
  for (FrameWalker walker = frame_walker_start(&thread->stack); !trace->truncated && frame_walker_next(&walker);) {
    size_t index = trace->frames.count;
    if (walker.method->traits & METHOD_HIDDEN)
      continue;
    if (index < RECORDER_MAX_FRAMES && (!previous || walker.method != previous)) {
      if (!previous || walker.method->holder != previous->holder)
        holder = describe_class(walker.method->holder, &room->holders[index], &strings);
      method = describe_method(walker.method, holder, &room->methods[index], &strings);
      previous = walker.method;
    }
    trace->truncated = index == RECORDER_MAX_FRAMES || !method->name || !method->descriptor;
    if (!trace->truncated)
      room->frames[trace->frames.count++] = frame_of(walker.method, walker.bci, method);
  }
  return trace->frames.count > 0 ? trace : NULL;
}

// ---- Threads

static GcRef reference_field(GcRef object, JdkField field) {
  return object == GC_NULL ? GC_NULL : *(GcRef *)jdk_field_address(object, field);
}

static const char *copy_name(GcRef string, char name[RECORDER_NAME_BYTES]) {
  if (string == GC_NULL)
    return NULL;
  StringView view = string_view(string);
  if (view.length >= RECORDER_NAME_BYTES)
    view.length = RECORDER_NAME_BYTES - 1;
  while (string_view_utf8_size(view) >= RECORDER_NAME_BYTES)
    view.length--;
  string_view_to_utf8(view, name);
  return name;
}

static void describe_java_side(GcRef object, ThreadDescription *room) {
  const char *name = copy_name(reference_field(object, JDK_THREAD_NAME), room->name);
  GcRef group = reference_field(thread_fields(object), JDK_THREAD_THREAD_GROUP);
  room->group =
      (RecordedThreadGroup){.name = copy_name(reference_field(group, JDK_THREAD_GROUP_NAME), room->group_name)};
  room->thread = (RecordedThread){
      .os_name = name,
      .java_name = name,
      .java_id = object == GC_NULL ? 0 : *(int64_t *)jdk_field_address(object, JDK_THREAD_TID),
      .group = group == GC_NULL ? NULL : &room->group,
      .is_virtual = object_is_a(object, JDK_VIRTUAL_THREAD),
  };
}

const RecordedThread *describe_thread(const Thread *thread, ThreadDescription *room) {
  if (!thread)
    return NULL;
  describe_java_side(thread->stack.floor ? thread->current : thread->object, room);
  room->thread.os_id = room->thread.is_virtual ? 0 : thread->os_id;
  if (!room->thread.os_name)
    room->thread.os_name = thread->hidden ? thread->service_name : "main";
  return &room->thread;
}

const RecordedThread *describe_thread_object(GcRef object, ThreadDescription *room) {
  if (object == GC_NULL)
    return NULL;
  describe_java_side(object, room);
  return &room->thread;
}
