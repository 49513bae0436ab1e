// -Xlog is `selectors[:output[:decorators[:output options]]]`. A selector is tags joined by `+`, then perhaps `*`,
// then perhaps `=level`. Tenure has three topics, all at level info; selectors for anything else select nothing.
// Decorators and output options are accepted and have no effect.
#include "vm/base/log.h"

#include "gc/base/memory.h"
#include "vm/base/clock.h"
#include "vm/base/console.h"
#include "vm/base/options.h"
#include "vm/base/symbol.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *const TAGS[LOG_TOPIC_COUNT] = {"gc", "class,load", "class,unload"};
static FILE *_Atomic outputs[LOG_TOPIC_COUNT]; // NULL while a topic is off.
static int64_t start_nanos;

void log_start_clock(void) { start_nanos = clock_monotonic_nanos(); }
int64_t log_uptime_nanos(void) { return clock_monotonic_nanos() - start_nanos; }
bool log_is_enabled(LogTopic topic) { return outputs[topic] != NULL; }
void log_set_enabled(LogTopic topic, bool enabled) { outputs[topic] = enabled ? console_through_hook(stdout) : NULL; }

char *log_make_printable(char *text) {
  for (unsigned char *c = (unsigned char *)text_join_surrogates(text); *c; c++) {
    if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) // The C1 controls, in UTF-8.
      c[0] = c[1] = '?';
    else if (*c < ' ' || *c == 0x7f)
      *c = '?';
  }
  return text;
}

void log_line(LogTopic topic, const char *format, ...) {
  FILE *output = outputs[topic];
  if (!output)
    return;
  va_list arguments;
  va_start(arguments, format);
  AUTO_FREE char *text = memory_format_list(format, arguments);
  va_end(arguments);
  fprintf(output, "[%.3fs][info][%s] %s\n", (double)log_uptime_nanos() / 1e9, TAGS[topic], log_make_printable(text));
  fflush(output);
}

// An earlier run's log, which may be what explains a restart, becomes PATH.0. Appending lets two options name one file.
static FILE *open_file(const char *path) {
  AUTO_FREE char *earlier = memory_format("%s.0", path);
  struct stat status;
  if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
    rename(path, earlier); // If it fails, the new lines follow the old.
  return fopen(path, "ae");
}

// Reads the output at the start of `text`. A path in quotes may hold colons.
static FILE *open_output(char *text) {
  if (strncmp(text, "file=", strlen("file=")) == 0) {
    text += strlen("file=");
  } else {
    Symbol word = {text, (uint32_t)strcspn(text, ":")};
    if (word.length == 0 || symbol_is(word, "stdout") || symbol_is(word, "stderr"))
      return console_through_hook(symbol_is(word, "stderr") ? stderr : stdout);
  }
  const char *end = *text == '"' ? "\"" : ":";
  text += *text == '"';
  const char *name = strsep(&text, end);
  AUTO_FREE char *path = options_expand_pid(name);
  FILE *file = open_file(path);
  if (!file)
    fprintf(console_err(), "Error opening log file '%s': %s\n", path, strerror(errno));
  return file;
}

static bool apply_selector(char *selector, FILE *output) {
  const char *wanted = text_replace(strsep(&selector, "="), '+', ','), *level = selector ? selector : "info";
  AUTO_FREE char *level_word = memory_format(" %s ", level);
  bool on = strstr(" trace debug info ", level_word);
  if (!on && !strstr(" warning error off ", level_word)) {
    fprintf(console_err(), "Invalid level '%s' in log selection.\n", level);
    return false;
  }
  size_t length = strcspn(wanted, "*");
  bool all = length == 0 || strcmp(wanted, "all") == 0, wildcard = wanted[length] == '*';
  for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++)
    if (all || (strncmp(TAGS[topic], wanted, length) == 0 &&
                (TAGS[topic][length] == '\0' || (wildcard && TAGS[topic][length] == ','))))
      outputs[topic] = on ? output : outputs[topic] == output ? NULL : outputs[topic];
  return true;
}

bool log_configure(const char *specification) {
  if (strcmp(specification, ":disable") == 0) {
    for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++)
      log_set_enabled(topic, false);
    return true;
  }
  AUTO_FREE char *copy = memory_format("%s", specification + (*specification == ':'));
  char *rest = copy, *selectors = strsep(&rest, ":");
  FILE *output = rest ? open_output(rest) : console_through_hook(stdout);
  TRY(output);
  while (selectors)
    TRY(apply_selector(strsep(&selectors, ","), output));
  return true;
}
