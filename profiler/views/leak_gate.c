// A pattern is tried on each field and root of a holder's chains, from the start of the name and of each of its parts.
// A holder outside the heap may have no chain, so it is also tried on the method that acquires it.
#include "profiler/views/leak_gate.h"

#include "profiler/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <iconv.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 20 };

// The report's own `static ` may have been copied along, and so may the quotes that a shell needs.
void leak_gate_add(LeakGate *gate, const char *pattern) {
  static const char prefix[] = "static ";
  static const char *const blanks[] = {" ", "\t", "\"", "'", "\u00a0", "\u200b", "\ufeff", "\u3000"};
  size_t length = strlen(pattern);
  for (size_t i = 0; i < sizeof blanks / sizeof *blanks; i++) {
    size_t size = strlen(blanks[i]), before = length;
    if (length >= size && memcmp(pattern, blanks[i], size) == 0)
      pattern += size, length -= size;
    if (length >= size && memcmp(pattern + length - size, blanks[i], size) == 0)
      length -= size;
    i = length < before ? (size_t)-1 : i;
  }
  size_t skipped = length > strlen(prefix) && strncmp(pattern, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
  if (length > 0)
    LIST_ADD(&gate->patterns, (LeakPattern){.text = memory_format("%.*s", (int)(length - skipped), pattern + skipped)});
}

// Windows saves "Unicode" as UTF-16 with a byte order mark. The caller frees the result, which is NULL if it is no
// text.
static char *decode(char *bytes, size_t size_bytes) {
  bool is_utf16 = size_bytes >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
  if (!is_utf16)
    return memchr(bytes, '\0', size_bytes) ? NULL : memory_format("%.*s", (int)size_bytes, bytes);
  size_t room = 2 * size_bytes;
  char *text = memory_allocate(room + 1, 1), *end = text;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (iconv(converter, &bytes, &size_bytes, &end, &room) == (size_t)-1) {
    free(text);
    text = NULL;
  }
  iconv_close(converter);
  return text;
}

const char *leak_gate_add_file(LeakGate *gate, const char *path) {
  FILE *file = fopen(path, "re");
  if (!file)
    return strerror(errno);
  AUTO_FREE char *bytes = memory_allocate(MAX_FILE_BYTES + 1, 1);
  size_t size_bytes = fread(bytes, 1, MAX_FILE_BYTES + 1, file);
  int error = ferror(file) ? errno : 0;
  fclose(file);
  if (error != 0 || size_bytes > MAX_FILE_BYTES)
    return error != 0 ? strerror(error) : "it is larger than 1 MB";
  AUTO_FREE char *text = decode(bytes, size_bytes);
  if (!text)
    return "it is not a text file";
  char *rest = NULL;
  for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
    line[strcspn(line, "#")] = '\0';
    leak_gate_add(gate, line);
  }
  return NULL;
}

static bool is_separator(char character) { return character == '.' || character == '$'; }

static bool matches_whole(const char *pattern, const char *name) {
  const char *after_star = NULL, *retry = NULL;
  while (*name) {
    if (*pattern == '*')
      after_star = ++pattern, retry = name;
    else if (*pattern == *name || (is_separator(*pattern) && is_separator(*name)))
      pattern++, name++;
    else if (after_star)
      pattern = after_star, name = ++retry;
    else
      return false;
  }
  return pattern[strspn(pattern, "*")] == '\0';
}

static bool matches(const char *pattern, const char *name) {
  for (const char *part = name; *part; part++)
    if ((part == name || is_separator(part[-1]) || part[-1] == ' ') && matches_whole(pattern, part))
      return true;
  return false;
}

static bool is_on_chain(const char *pattern, const Chain *chain) {
  for (size_t i = 0; i < chain->steps.count; i++)
    if (matches(pattern, chain->steps.items[i].name))
      return true;
  return false;
}

// Class loaders that are held for a reason must not hide others of their type that are not. It notes any match.
static bool covers(LeakPattern *pattern, const Holder *holder) {
  uint64_t held = 0;
  const RecordedStackFrame *site = text_site_frame(holder->acquired);
  bool at_site = site && matches(pattern->text, text_method(site->method).chars);
  bool touches = at_site;
  for (size_t i = 0; i < holder->chains.count; i++) {
    if (is_on_chain(pattern->text, &holder->chains.items[i])) {
      touches = true;
      held += holder->chains.items[i].samples;
    }
  }
  pattern->matched |= touches;
  return at_site || (touches && (holder->kind != HOLDER_LOADERS || held + 1 >= holder->count));
}

bool leak_gate_is_build_tool(const char *class_name) {
  return fnmatch("@(org.codehaus.plexus|org.apache.maven|org.gradle).*", class_name, FNM_EXTMATCH) == 0;
}

static bool is_in_project(const RecordedStackTrace *stack) {
  const RecordedStackFrame *site = text_site_frame(stack);
  const RecordedClass *class = site && site->method ? site->method->type : NULL;
  return class && !class->dependency && !text_is_library_class(class) &&
         !leak_gate_is_build_tool(text_method(site->method).chars);
}

const char *leak_gate_pattern_for(LeakGate *gate, const Holder *holder) {
  const char *first = NULL;
  for (uint32_t i = 0; i < gate->patterns.count; i++)
    if (covers(&gate->patterns.items[i], holder) && !first)
      first = gate->patterns.items[i].text;
  bool is_tools =
      gate->of_build_tool && holder_counts(holder) && !is_in_project(holder->site) && !is_in_project(holder->acquired);
  return !first && is_tools ? LEAK_GATE_TOOLS_OWN : first;
}

bool leak_gate_is_too_small(const LeakGate *gate, const Holder *holder) {
  return holder->kind != HOLDER_DESCRIPTORS && holder->kind != HOLDER_THREADS && holder->retained_bytes > 0 &&
         holder->retained_bytes < gate->min_bytes;
}

void leak_gate_free(LeakGate *gate) {
  for (uint32_t i = 0; i < gate->patterns.count; i++)
    free(gate->patterns.items[i].text);
  free(gate->patterns.items);
  *gate = (LeakGate){0};
}
