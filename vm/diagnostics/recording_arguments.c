// Splits the text into words, and each word at its first `=`. The names and the forms of values are HotSpot's.
#include "vm/diagnostics/recording_arguments.h"

#include "profiler/text.h"
#include "vm/base/options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool recording_arguments_next_word(const char **text, char separator, char word[PATH_MAX]) {
  const char *at = *text;
  char quote = '\0';
  size_t length = 0;
  for (; *at && (quote || *at != separator); at++) {
    bool begins_value = at == *text || at[-1] == '='; // Elsewhere a quote is just a character of a name.
    if (quote ? *at == quote : begins_value && (*at == '"' || *at == '\''))
      quote = quote ? '\0' : *at;
    else if (length == PATH_MAX - 1)
      return false;
    else
      word[length++] = *at;
  }
  word[length] = '\0';
  while (*at == separator)
    at++;
  *text = at;
  return !quote;
}

// Zero needs no unit.
static bool parse_duration(const char *text, int64_t *nanos) {
  static const struct {
    const char *suffix;
    double nanos;
  } units[] = {{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"m", 60e9}, {"h", 3600e9}, {"d", 86400e9}};
  char *suffix;
  double number = (double)strtoull(text, &suffix, 10);
  *nanos = 0;
  for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
    if (isdigit((unsigned char)*text) && strcmp(suffix, units[i].suffix) == 0 && number * units[i].nanos < 0x1p62) {
      *nanos = (int64_t)(number * units[i].nanos);
      return true;
    }
  }
  return strcmp(text, "0") == 0;
}

static bool parse_size(const char *text, uint64_t *size_bytes) {
  TRY(options_parse_size(text, size_bytes));
  if (*size_bytes == 0)
    *size_bytes = UINT64_MAX;
  return true;
}

static bool parse_choice(const char *text, Choice *choice) {
  *choice = !*text || strcasecmp(text, "true") == 0 ? CHOICE_YES
            : strcasecmp(text, "false") == 0        ? CHOICE_NO
                                                    : CHOICE_UNSET;
  return *choice != CHOICE_UNSET;
}

static bool parse_settings(const char *text, bool *profile) {
  *profile = strcmp(text, "profile") == 0 || strcmp(text, "profile.jfc") == 0;
  return *profile || strcmp(text, "default") == 0 || strcmp(text, "default.jfc") == 0;
}

static bool parse_filename(const char *text, char path[PATH_MAX]) {
  size_t length = 0;
  for (; *text && length < PATH_MAX - 32; text++) {
    if (text[0] == '%' && text[1] == 'p') {
      length += snprintf(path + length, PATH_MAX - length, "%d", getpid());
      text++;
    } else if (text[0] == '%' && text[1] == 't') {
      struct tm now;
      length +=
          strftime(path + length, PATH_MAX - length, "%Y_%m_%d_%H_%M_%S", localtime_r(&(time_t){time(NULL)}, &now));
      text++;
    } else {
      text += text[0] == '%' && text[1] == '%';
      path[length++] = *text;
    }
  }
  path[length] = '\0';
  return length > 0 && !*text;
}

// Returns NULL, or what was expected instead.
static const char *apply(const char *name, const char *value, RecordingArguments *arguments) {
  if (strcmp(name, "filename") == 0)
    return parse_filename(value, arguments->filename) ? NULL : "a path";
  if (strcmp(name, "duration") == 0)
    return parse_duration(value, &arguments->duration_nanos) ? NULL : "a time such as 30s, 5m or 1h";
  if (strcmp(name, "maxsize") == 0)
    return parse_size(value, &arguments->max_size_bytes) ? NULL : "a size such as 500k or 100m";
  if (strcmp(name, "dumponexit") == 0)
    return parse_choice(value, &arguments->dump_on_exit) ? NULL : "true or false";
  if (strcmp(name, "path-to-gc-roots") == 0)
    return parse_choice(value, &arguments->path_to_gc_roots) ? NULL : "true or false";
  if (strcmp(name, "settings") == 0)
    return parse_settings(value, &arguments->profile) ? NULL : "default or profile; .jfc files are not read";
  if (strcmp(name, "jdk.VirtualThreadStart#enabled") == 0)
    return parse_choice(value, &arguments->virtual_starts) ? NULL : "true or false";
  if (strcmp(name, "jdk.VirtualThreadEnd#enabled") == 0)
    return parse_choice(value, &arguments->virtual_ends) ? NULL : "true or false";
  if (strcmp(name, "disk") == 0) // A recording is always on disk, which serves for either.
    return parse_choice(value, &(Choice){CHOICE_UNSET}) ? NULL : "true or false";
  if (strcmp(name, "name") == 0)
    return snprintf(arguments->name, RECORDING_NAME_BYTES, "%s", value) < RECORDING_NAME_BYTES ? NULL
                                                                                               : "a shorter name";
  return "filename, duration, maxsize, dumponexit, path-to-gc-roots, settings, disk or name";
}

bool recording_arguments_parse(const char *text, char separator, RecordingArguments *arguments, FILE *out) {
  *arguments = (RecordingArguments){0};
  for (char word[PATH_MAX]; *text;) {
    if (!recording_arguments_next_word(&text, separator, word)) {
      fputs("A recording argument is too long, or its quote is not closed.\n", out);
      return false;
    }
    Text as_given = text_safe(word);
    char *value = word;
    const char *name = strsep(&value, "=");
    if (strcmp(name, "maxage") == 0 || strcmp(name, "delay") == 0 || strcmp(name, "flush-interval") == 0) {
      fprintf(out, "Ignoring the recording argument '%s': Tenure records from now on, up to maxsize.\n",
              as_given.chars);
      continue;
    }
    const char *expected = *name || value ? apply(name, value ? value : "", arguments) : NULL;
    if (expected) {
      fprintf(out, "Bad recording argument '%s': expected %s.\n", as_given.chars, expected);
      return false;
    }
  }
  return true;
}
