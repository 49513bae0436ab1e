// Everything that comes from a program or a file passes through `text_safe` on its way to a terminal. The other
// functions only reword, so that JSON can have the names as they are.
#include "profiler/text.h"

#include "gc/base/utf8.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char ellipsis[] = "...";

Text text_format(const char *format, ...) {
  Text text;
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(text.chars, sizeof text.chars, format, arguments);
  va_end(arguments);
  if (length >= (int)sizeof text.chars) {
    size_t end = sizeof text.chars - sizeof ellipsis;
    while (end > 0 && (text.chars[end] & 0xc0) == 0x80)
      end--;
    memcpy(text.chars + end, ellipsis, sizeof ellipsis);
  }
  return text;
}

// The C0 and C1 controls, the line and paragraph separators, and the marks that reorder text.
static bool is_unsafe(uint32_t character) {
  return character < 0x20 || (character >= 0x7f && character <= 0x9f) || character == 0x61c || character == 0x200e ||
         character == 0x200f || (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

Text text_safe(const char *untrusted) {
  const uint8_t *at = (const uint8_t *)(untrusted ? untrusted : "?"), *end = at + strlen((const char *)at);
  char safe[sizeof(Text) + sizeof "\\uXXXX"];
  size_t length = 0;
  while (at < end && length < sizeof(Text)) {
    uint32_t character = utf8_next(&at, end);
    length += is_unsafe(character) ? (size_t)snprintf(safe + length, sizeof safe - length, "\\u%04x", character)
                                   : utf8_put(character, (uint8_t *)safe + length);
  }
  return text_format("%.*s", (int)length, safe);
}

static const char *primitive_name(const char *descriptor) {
  static const char *const names[] = {"Zboolean", "Bbyte", "Cchar", "Sshort", "Iint", "Jlong", "Ffloat", "Ddouble"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (descriptor[0] == names[i][0] && descriptor[1] == '\0')
      return names[i] + 1;
  return descriptor;
}

Text text_class_name(const char *internal_name) {
  if (!internal_name)
    return text_format("?");
  size_t dimensions = strspn(internal_name, "[");
  const char *element = internal_name + dimensions;
  Text text = dimensions > 0 && element[0] == 'L'
                  ? text_format("%.*s", (int)strcspn(element + 1, ";"), element + 1)
                  : text_format("%s", dimensions > 0 ? primitive_name(element) : element);
  // A slash before a digit begins the suffix of a hidden class, and stays.
  for (char *slash = text.chars; (slash = strchr(slash, '/')); slash++)
    if (!isdigit((unsigned char)slash[1]))
      *slash = '.';
  for (size_t i = 0; i < dimensions && i < sizeof text.chars; i++)
    text = text_format("%s[]", text.chars);
  return text;
}

Text text_class(const RecordedClass *type) { return text_class_name(type ? type->name : NULL); }

Text text_method(const RecordedMethod *method) {
  return method ? text_format("%s.%s", text_class(method->type).chars, method->name ? method->name : "?")
                : text_format("?");
}

// HotSpot does not record source files, so there the name follows from the outermost class's.
static Text source_file(const RecordedClass *class) {
  if (class->source_file)
    return text_format("%s", class->source_file);
  Text name = text_class(class);
  name.chars[strcspn(name.chars, "$")] = '\0';
  const char *dot = strrchr(name.chars, '.');
  return text_format("%s.java", dot ? dot + 1 : name.chars);
}

Text text_location(const RecordedStackFrame *frame) {
  if (!frame || !frame->method || !frame->method->type)
    return text_format("unknown source");
  Text file = source_file(frame->method->type);
  return frame->line > 0 ? text_format("%s:%d", file.chars, frame->line) : file;
}

Text text_bytes(uint64_t size_bytes) {
  static const char units[] = "KMGTPE";
  if (size_bytes < 1024)
    return text_format("%" PRIu64 " B", size_bytes);
  double amount = (double)size_bytes / 1024;
  size_t unit = 0;
  for (; amount >= 1024; unit++)
    amount /= 1024;
  return text_format("%.1f %cB", amount, units[unit]);
}

Text text_duration(int64_t nanos) {
  double millis = (double)nanos / 1e6;
  int64_t minutes = (int64_t)(millis / 60e3);
  if (minutes >= 60)
    return text_format("%" PRId64 " h %" PRId64 " min", minutes / 60, minutes % 60);
  return millis < 1000 ? text_format("%.2f ms", millis) : text_format("%.2f s", millis / 1000);
}

Text text_count(uint64_t count) {
  if (count < 1000)
    return text_format("%" PRIu64, count);
  return text_format("%s,%03" PRIu64, text_count(count / 1000).chars, count % 1000);
}

Text text_counted(uint64_t count, const char *noun) {
  return text_format("%s %s%s", text_count(count).chars, noun, count == 1 ? "" : "s");
}

// With the fewest digits that tell it from its neighbours.
static Text real_number(double value, bool is_float) {
  if (!isfinite(value))
    return text_format("%s", isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
  Text text = text_format("%.1f", value);
  for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
    if (fabs(value) < 1e7 || digits > 1)
      if (is_float ? strtof(text.chars, NULL) == value : strtod(text.chars, NULL) == value)
        break;
    text = text_format("%.*g", digits, value);
  }
  return text;
}

Text text_primitive(char descriptor, uint64_t bits) {
  union {
    uint64_t bits;
    double wide;
    float narrow; // The low half.
  } real = {bits};
  switch (descriptor) {
  case 'Z': return text_format("%s", (uint8_t)bits ? "true" : "false");
  case 'B': return text_format("%d", (int8_t)bits);
  case 'C': return text_format((uint16_t)bits < 0x7f && isprint((uint8_t)bits) ? "'%c'" : "'\\u%04x'", (uint16_t)bits);
  case 'S': return text_format("%d", (int16_t)bits);
  case 'I': return text_format("%d", (int32_t)bits);
  case 'F': return real_number(real.narrow, true);
  case 'D': return real_number(real.wide, false);
  default: return text_format("%" PRId64, (int64_t)bits);
  }
}

uint64_t text_hash(uint64_t hash, const char *string) {
  for (; string && *string; string++)
    hash = (hash ^ (uint8_t)*string) * 0x100000001b3; // As FNV-1a does.
  return hash;
}

static bool is_in_jdk_package(const char *name) {
  static const char *const packages[] = {"java", "javax", "jdk", "sun", "com.sun", "com/sun"};
  for (size_t i = 0; name && i < sizeof packages / sizeof *packages; i++) {
    if (name[0] != packages[i][0])
      continue;
    size_t length = strlen(packages[i]);
    if (strncmp(name, packages[i], length) == 0 && (name[length] == '.' || name[length] == '/'))
      return true;
  }
  return false;
}

bool text_is_library_class(const RecordedClass *type) {
  if (!type || type->dependency)
    return false;
  if (is_in_jdk_package(type->name))
    return true;
  const RecordedClassLoader *loader = type->loader;
  return loader && !loader->type && loader->name && strcmp(loader->name, "bootstrap") == 0;
}

static size_t project_length(const char *name, size_t length) {
  size_t end = 0;
  for (size_t i = 0, dots = 0; i < length && dots < 2; i++)
    if (name[i] == '.')
      dots++, end = i + 1;
  return end;
}

bool text_is_same_project(const char *name, size_t length, const char *other, size_t other_length) {
  size_t common = project_length(name, length);
  return common == project_length(other, other_length) && memcmp(name, other, common) == 0;
}

const RecordedStackFrame *text_site_frame(const RecordedStackTrace *trace) {
  if (!trace || trace->frames.count == 0)
    return NULL;
  const RecordedStackFrame *frames = trace->frames.items, *in_dependency = NULL;
  for (const RecordedStackFrame *frame = frames; frame < frames + trace->frames.count; frame++) {
    const RecordedMethod *method = frame->method;
    if (!method || !method->type || method->hidden || text_is_library_class(method->type))
      continue;
    if (!method->type->dependency)
      return frame;
    if (!in_dependency)
      in_dependency = frame;
  }
  return in_dependency ? in_dependency : frames;
}

uint64_t text_site_hash(const RecordedStackTrace *trace) {
  const RecordedStackFrame *frame = text_site_frame(trace);
  const RecordedMethod *method = frame ? frame->method : NULL;
  return method
             ? text_hash(text_hash((uint64_t)frame->line << 8, method->name), method->type ? method->type->name : NULL)
             : 0;
}
