// Patterns, where a family of classes shares a habit, and otherwise whole names.
#include "profiler/leaks/java_names.h"

#include <string.h>

static bool starts_with(const char *text, const char *prefix) {
  return !*prefix || (*text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0);
}
static bool is(const char *text, const char *other) { return strcmp(text, other) == 0; }

Text java_chain_name(const char *name) {
  static const char lambda[] = "$$Lambda"; // As in Main$$Lambda$14/0x0000000801001a20.arg$1
  Text text = text_class_name(name);
  const char *in_lambda = strstr(text.chars, lambda);
  const char *number = in_lambda ? in_lambda + strlen(lambda) : strstr(text.chars, "/0x");
  if (!number)
    return text;
  const char *address = strstr(number, "0x"), *rest = address ? address : number;
  return text_format("%.*s%s", (int)(number - text.chars), text.chars, rest + strcspn(rest, ".["));
}

const char *java_simple_name(const char *name) {
  for (const char *dot;
       *name >= 'a' && *name <= 'z' && (dot = strchr(name, '.')) && (strchr(dot + 1, '.') || dot[1] < 'a');)
    name = dot + 1;
  return name;
}

bool java_is_library(const char *name) { return text_is_library_class(&(RecordedClass){.name = name}); }

bool java_is_in_collection(const char *name) {
  return (starts_with(name, "java.util.") && !strstr(name, "Executor.")) || starts_with(name, "java.lang.ThreadLocal$");
}

bool java_is_array(const char *type) { return strchr(type, '[') != NULL; }
bool java_is_class(const char *type) { return is(type, JAVA_CLASS); }

bool java_is_node(const char *type) {
  const char *nested = java_is_in_collection(type) ? strrchr(type, '$') : NULL;
  return nested && (strstr(nested, "Node") || starts_with(nested, "$TreeBin") || strstr(nested, "Index") ||
                    (starts_with(nested, "$Entry") && !starts_with(nested, "$EntryS") && !strstr(type, "util.Map$")));
}

bool java_is_string(const char *type) { return is(type, "java.lang.String"); }

bool java_is_box(const char *type) {
  static const char *const boxes[] = {"Integer", "Long", "Short", "Byte", "Character", "Boolean", "Float", "Double"};
  for (size_t i = 0; i < sizeof boxes / sizeof *boxes; i++)
    if (starts_with(type, "java.lang.") && is(type + strlen("java.lang."), boxes[i]))
      return true;
  return false;
}

bool java_is_direct_buffer(const char *type) {
  return is(type, "java.nio.DirectByteBuffer") || is(type, "java.nio.DirectByteBufferR");
}

bool java_is_file_descriptor(const char *type) { return is(type, "java.io.FileDescriptor"); }
bool java_may_have_frames(const char *type) {
  return is(type, "java.lang.VirtualThread") || is(type, "java.lang.VirtualThread$VThreadContinuation");
}

bool java_is_no_queue(const char *type) { return is(type, "java.lang.ref.ReferenceQueue$Null"); }
bool java_drops_when_cleared(const char *type) { return is(type, "java.util.WeakHashMap$Entry"); }

bool java_is_transient_loader(const char *type) {
  return strstr(type, ".reflect.DelegatingClassLoader") || starts_with(type, "com.sun.tools.javac.launcher.");
}

bool java_is_ended_state(const char *name) {
  return is(name, "STOPPED") || is(name, "DESTROYED") || is(name, "CLOSED");
}

bool java_is_cleaning_thread(const char *name) {
  return is(name, "Common-Cleaner") || starts_with(name, "Cleaner-") || is(name, "JNA Cleaner") ||
         is(name, "Finalizer") || starts_with(name, "Reference Handl");
}

// Whether one of the innermost frames is in a method whose name begins so.
static bool is_called_from(const RecordedStackTrace *stack, size_t depth, const char *type, const char *method) {
  for (size_t i = 0; stack && i < depth && i < stack->frames.count; i++) {
    const RecordedMethod *frame = stack->frames.items[i].method;
    if (frame && frame->name && starts_with(frame->name, method) && frame->type && frame->type->name &&
        starts_with(frame->type->name, type))
      return true;
  }
  return false;
}

bool java_takes_task(const char *type, const char *method, size_t method_length) {
  Text name = text_format("%.*s", (int)method_length, method);
  return starts_with(type, "java.util.concurrent.") &&
         (is(name.chars, "take") || is(name.chars, "poll") || is(name.chars, "awaitWork"));
}

bool java_makes_buffer(const RecordedStackTrace *stack) {
  return is_called_from(stack, 3, "java.nio.DirectByteBuffer", "<init>") ||
         (is_called_from(stack, 4, "sun.nio.ch.FileChannelImpl", "map") &&
          !is_called_from(stack, 4, "sun.nio.ch.FileChannelImpl", "mapSegment"));
}

bool java_is_in_initializer(const RecordedStackTrace *stack) { return is_called_from(stack, SIZE_MAX, "", "<clinit>"); }

bool java_is_made_by_dependency(const RecordedStackTrace *stack) {
  for (size_t i = 0; stack && i < stack->frames.count; i++) {
    const RecordedMethod *method = stack->frames.items[i].method;
    if (method && method->type && !text_is_library_class(method->type))
      return method->type->dependency;
  }
  return true;
}

bool java_is_in_test(const RecordedStackTrace *stack) {
  return is_called_from(stack, SIZE_MAX, "org.junit.internal.runners.statements.InvokeMethod", "evaluate") ||
         is_called_from(stack, SIZE_MAX, "org.junit.jupiter.engine.extension.TimeoutExtension", "interceptTest") ||
         is_called_from(stack, SIZE_MAX, "org.testng.internal.invokers.TestInvoker", "invokeMethod") ||
         is_called_from(stack, SIZE_MAX, "junit.framework.TestCase", "runTest");
}

bool java_loads_class(const char *type, const char *method, size_t method_length, bool has_source) {
  static const char load[] = "loadClass";
  return (has_source && method_length >= strlen(load) && memcmp(method, load, strlen(load)) == 0) ||
         is(type, "java.lang.invoke.MethodHandleNatives") || starts_with(type, "java.lang.invoke.ClassSpecializer");
}

static JavaField collection_field(const char *field, const char *own_name) {
  const char *nested = strrchr(field, '$');
  bool in_node = nested && (strstr(nested, "Node.") || starts_with(nested, "$Entry."));
  if (in_node && (is(own_name, "key") || is(own_name, "item")))
    return JAVA_KEY;
  if (in_node && (is(own_name, "value") || is(own_name, "val")))
    return JAVA_VALUE;
  if (strstr(field, ".IdentityHashMap.table") || strstr(field, "$MapN.table"))
    return JAVA_PAIRS;
  bool wraps = strstr(field, "Set.") || strstr(field, "View.map") || starts_with(field, "java.util.Collections$") ||
               is(field, "java.util.Properties.map") || is(field, "java.util.concurrent.DelayQueue.q");
  return wraps && !strstr(field, "$Singleton") ? JAVA_WRAPPED : JAVA_PLAIN_FIELD;
}

// A dump has no field for it, so its reader makes one up.
static bool is_class_list(const char *field) {
  return is(field, "java.lang.ClassLoader.classes") || is(field, "java.lang.ClassLoader.<classes>");
}

bool java_is_lock_map(const char *field) { return is(field, "java.lang.ClassLoader.parallelLockMap"); }

bool java_is_jar_index(const char *field) { return is(field, "java.util.zip.ZipFile$Source.files"); }

JavaField java_field(const char *field) {
  const char *dot = strrchr(field, '.');
  if (starts_with(field, "jdk.internal.jimage."))
    return JAVA_IMAGE;
  if (!dot || !starts_with(field, "java."))
    return JAVA_PLAIN_FIELD;
  if (java_is_in_collection(field))
    return collection_field(field, dot + 1);
  return starts_with(field, JAVA_CLASS ".") && dot == field + strlen(JAVA_CLASS) ? JAVA_OF_CLASS
         : is_class_list(field)                                                  ? JAVA_CLASSES
         : is(field, "java.lang.ref.Reference.queue")                            ? JAVA_QUEUE
         : is(field, "java.lang.ref.Reference.next")                             ? JAVA_ENQUEUED
                                                                                 : JAVA_PLAIN_FIELD;
}
