// An option is tried in turn as one of options.def, as one of the few with a syntax of their own, and as one of
// HotSpot's in hotspot_options.def. What is left is refused, with the nearest known name.
#include "vm/base/options.h"

#include "gc/base/memory.h"
#include "vm/base/console.h"
#include "vm/base/log.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_STACK_BYTES = 1 << 20, LARGEST_STACK_BYTES = 1 << 30 };

#define OPTION(field, name, kind, initial, help) .field = initial, // NOLINT(bugprone-macro-parentheses): may be {0}.
Options options = {
#include "vm/base/options.def"
};

static const Options DEFAULTS = {
#include "vm/base/options.def" // NOLINT(readability-duplicate-include): the same table again.
};
#undef OPTION

typedef enum { FORM_FLAG, FORM_NUMBER, FORM_PERCENT, FORM_SIZE, FORM_TEXT, FORM_LIST } Form;

typedef struct {
  const char *name, *initial, *help;
  Form form;
  void *field;
} Option;

static const Option OPTIONS[] = {
#define OPTION(field, name, kind, initial, help) {name, #initial, help, FORM_##kind, &options.field},
#include "vm/base/options.def"
#undef OPTION
    {0}};

typedef struct {
  enum { FOREIGN_ALIAS, FOREIGN_LACKING, FOREIGN_IGNORED, FOREIGN_IGNORED_XX } treatment;
  const char *name, *detail;
} Foreign;

static const Foreign FOREIGN[] = {
#define ALIAS(name, ours) {FOREIGN_ALIAS, name, ours},
#define LACKING(name, what) {FOREIGN_LACKING, name, what},
#define IGNORED(names) {FOREIGN_IGNORED, names, NULL},
#define IGNORED_XX(names) {FOREIGN_IGNORED_XX, names, NULL},
#include "vm/base/hotspot_options.def"
    {0}};

void string_list_add(StringList *list, const char *item) { LIST_ADD(list, item); }

// What follows `prefix` in `text`, or NULL if it does not start so.
static const char *after(const char *text, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

// ---- Values

bool options_parse_size(const char *text, uint64_t *size) {
  static const char UNITS[] = "kmgt";
  char *end;
  errno = 0;
  uint64_t number = strtoull(text, &end, 10);
  const char *unit = *end ? strchr(UNITS, tolower((unsigned char)*end)) : NULL;
  if (!isdigit((unsigned char)*text) || errno || end[unit != NULL])
    return false;
  return !__builtin_mul_overflow(number, unit ? 1ULL << 10 * (unit - UNITS + 1) : 1, size) && *size <= INT64_MAX;
}

static bool parse_percent(const char *text, double *percent) {
  char *end;
  *percent = strtod(text, &end);
  return end != text && !*end && *percent >= 0 && *percent <= 100;
}

static const char NO_LIMIT[] = "18446744073709551615"; // As HotSpot prints it.

static bool store_value(const Option *option, const char *value) {
  switch (option->form) {
  case FORM_FLAG: *(bool *)option->field = *value != '-'; break;
  case FORM_NUMBER: return options_parse_size(value, option->field);
  case FORM_SIZE: return options_parse_size(strcmp(value, NO_LIMIT) == 0 ? "0" : value, option->field);
  case FORM_PERCENT: return parse_percent(value, option->field);
  case FORM_TEXT: *(const char **)option->field = value; break;
  case FORM_LIST: string_list_add(option->field, value); break;
  }
  return true;
}

// The value that `text` gives the option, or NULL if it is another. A flag's value starts with its sign, if any.
static const char *value_for(const Option *option, const char *text) {
  if (option->form != FORM_FLAG)
    return after(text, option->name);
  const char *name = after(option->name, "-XX:"), *signed_name = after(text, "-XX:");
  if (!name)
    return strcmp(text, option->name) == 0 ? "" : NULL;
  bool has_sign = signed_name && (*signed_name == '+' || *signed_name == '-');
  return has_sign && strcmp(signed_name + 1, name) == 0 ? signed_name : NULL;
}

// As on HotSpot, a stack of no bytes means the default, and a heap of none is an error.
static bool check_sizes(const char *text) {
  if (options.stack_bytes == 0)
    options.stack_bytes = DEFAULT_STACK_BYTES;
  return options.stack_bytes <= LARGEST_STACK_BYTES && (options.max_heap_bytes != 0 || !after(text, "-Xmx"));
}

static OptionsOutcome refuse_value(const char *text) {
  const char *what = after(text, "-Xmx")   ? "maximum heap size"
                     : after(text, "-Xms") ? "initial heap size"
                     : after(text, "-Xmn") ? "initial young generation size"
                     : after(text, "-Xss") ? "thread stack size"
                                           : NULL;
  if (what)
    fprintf(console_err(), "Invalid %s: %s\n", what, text);
  else
    fprintf(console_err(), "Improperly specified VM option '%s'\n", after(text, "-XX:") ? after(text, "-XX:") : text);
  return OPTIONS_REFUSED;
}

// ---- Names

// The Name in -XX:+Name or -XX:Name=value, or any other option whole. The caller frees it.
static char *bare_name(const char *text) {
  const char *name = after(text, "-XX:");
  if (!name)
    return memory_format("%s", text);
  name += *name == '+' || *name == '-';
  return memory_format("%.*s", (int)strcspn(name, "="), name);
}

static bool matches_any(const char *patterns, const char *name) {
  AUTO_FREE char *copy = memory_format("%s", patterns);
  for (char *rest = copy; rest;)
    if (fnmatch(strsep(&rest, " "), name, 0) == 0)
      return true;
  return false;
}

// Levenshtein's distance, whatever the case.
static size_t edit_distance(const char *a, const char *b) {
  size_t length = strlen(b);
  AUTO_FREE size_t *row = memory_allocate(length + 1, sizeof *row);
  for (size_t j = 0; j <= length; j++)
    row[j] = j;
  for (; *a; a++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= length; j++) {
      size_t replaced = diagonal + (tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]));
      size_t skipped = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
      diagonal = row[j];
      row[j] = replaced < skipped ? replaced : skipped;
    }
  }
  return row[length];
}

typedef struct {
  const char *typed;
  size_t distance;
  char name[64];
} Nearest;

static void consider(Nearest *nearest, const char *option) {
  AUTO_FREE char *name = bare_name(option);
  size_t distance = edit_distance(nearest->typed, name);
  if (distance < nearest->distance && !strchr(name, '*')) {
    nearest->distance = distance;
    snprintf(nearest->name, sizeof nearest->name, "%s", option);
  }
}

static void refuse_unknown(const char *text) {
  AUTO_FREE char *typed = bare_name(text);
  Nearest nearest = {.typed = typed, .distance = strlen(typed) / 3 + 1};
  for (const Option *option = OPTIONS; option->name; option++) {
    bool is_signed = option->form == FORM_FLAG && after(option->name, "-XX:");
    AUTO_FREE char *usage = memory_format("%s%s", is_signed ? "-XX:+" : "", option->name + (is_signed ? 4 : 0));
    consider(&nearest, usage);
  }
  for (const Foreign *foreign = FOREIGN; foreign->name; foreign++) {
    AUTO_FREE char *names = memory_format("%s", foreign->name);
    for (char *rest = names; rest;)
      consider(&nearest, strsep(&rest, " "));
  }
  if (after(text, "-XX:"))
    fprintf(console_err(), "Unrecognized VM option '%s'\n", text + strlen("-XX:") + (text[4] == '+' || text[4] == '-'));
  else
    fprintf(console_err(), "Unrecognized option: %s\n", text);
  if (*nearest.name)
    fprintf(console_err(), "Did you mean '%s'?\n", nearest.name);
}

// ---- Options

static const char ASSERTION_SWITCHES[] =
    "-[ed]a -[ed]a:* -[ed]sa -enableassertions -enableassertions:* -disableassertions -disableassertions:* "
    "-enablesystemassertions -disablesystemassertions";

static OptionsOutcome apply_own(const char *text) {
  for (const Option *option = OPTIONS; option->name; option++) {
    const char *value = value_for(option, text);
    if (value)
      return store_value(option, value) && check_sizes(text) ? OPTIONS_APPLIED : refuse_value(text);
  }
  if (after(text, "-Xlog:") || strcmp(text, "-Xlog") == 0)
    return log_configure(after(text, "-Xlog")) ? OPTIONS_APPLIED : OPTIONS_REFUSED;
  const char *kilobytes = after(text, "-XX:ThreadStackSize=");
  if (kilobytes) {
    bool valid = options_parse_size(kilobytes, &options.stack_bytes) &&
                 !__builtin_mul_overflow(options.stack_bytes, 1024, &options.stack_bytes);
    return valid && check_sizes(text) ? OPTIONS_APPLIED : refuse_value(text);
  }
  // vm/jdk/assertions.c reads these from `options.arguments`.
  return matches_any(ASSERTION_SWITCHES, text) ? OPTIONS_APPLIED : OPTIONS_UNKNOWN;
}

static OptionsOutcome apply_foreign(const Foreign *foreign, const char *text) {
  const char *rest = after(text, foreign->name);
  AUTO_FREE char *name = bare_name(text);
  switch (foreign->treatment) {
  case FOREIGN_ALIAS: {
    if (!rest || (*rest && !strchr(":=", rest[-1]) && !strchr(":=", strchr(foreign->detail, '\0')[-1])))
      return OPTIONS_UNKNOWN;
    static StringList translations; // The options keep pointers into them.
    string_list_add(&translations, memory_format("%s%s", foreign->detail, rest));
    return apply_own(translations.items[translations.count - 1]);
  }
  case FOREIGN_LACKING:
    if (rest)
      fprintf(console_err(), "Tenure has no %s, so it cannot take %s\n", foreign->detail, text);
    return rest ? OPTIONS_REFUSED : OPTIONS_UNKNOWN;
  case FOREIGN_IGNORED: return matches_any(foreign->name, text) ? OPTIONS_APPLIED : OPTIONS_UNKNOWN;
  case FOREIGN_IGNORED_XX:
    return after(text, "-XX:") && matches_any(foreign->name, name) ? OPTIONS_APPLIED : OPTIONS_UNKNOWN;
  }
  return OPTIONS_UNKNOWN;
}

// Splits `value` at white space outside quotes. Returns false if a quote is left open.
static bool add_words(StringList *list, const char *value, const char *origin) {
  static const char SPACES[] = " \t\n\v\f\r";
  AUTO_FREE char *word = memory_allocate(strlen(value) + 1, 1);
  char quote = 0;
  while (*(value += strspn(value, SPACES))) {
    int length = 0;
    for (; *value && (quote || !strchr(SPACES, *value)); value++) {
      if (quote ? *value == quote : *value == '"' || *value == '\'')
        quote = quote ? 0 : *value;
      else
        word[length++] = *value;
    }
    string_list_add(list, memory_format("%.*s", length, word));
  }
  if (quote)
    fprintf(console_err(), "Unmatched quote in %s\n", origin);
  return !quote;
}

static bool add_from_environment(StringList *list, const char *variable) {
  const char *value = secure_getenv(variable);
  if (value)
    fprintf(console_err(), "Picked up %s: %s\n", variable, value);
  return !value || add_words(list, value, variable);
}

static bool is_from_launcher(const char *text) {
  return after(text, "-Djava.class.path=") || after(text, "-Dsun.java.command=") || after(text, "-Dsun.java.launcher");
}

// To ignore one of these would be to run without the classes in its folders.
static bool check_removed_property(const char *name) {
  const char *value = options_property(name);
  if (value && *value)
    fprintf(console_err(), "-D%s=%s is not supported.  Use -classpath instead.\n", name, value);
  return !value || !*value;
}

static bool gather(StringList *all, const char *built_in, const StringList *given) {
  TRY(!built_in || add_words(all, built_in, "the options of the runtime image"));
  const char *from_command = secure_getenv("TENURE_OPTIONS"); // See vm/cli/jvms.c.
  TRY(!from_command || add_words(all, from_command, "TENURE_OPTIONS"));
  TRY(add_from_environment(all, "JAVA_TOOL_OPTIONS"));
  for (size_t i = 0; i < given->count; i++)
    string_list_add(all, memory_format("%s", given->items[i]));
  return add_from_environment(all, "_JAVA_OPTIONS");
}

OptionsOutcome options_parse(const char *built_in, const StringList *given, bool ignore_unrecognized) {
  static StringList all; // The options keep pointers into these copies.
  size_t first = all.count;
  if (!gather(&all, built_in, given))
    return OPTIONS_REFUSED;
  const char *unknown = NULL;
  for (size_t i = first; i < all.count; i++) {
    OptionsOutcome outcome = apply_own(all.items[i]);
    for (const Foreign *foreign = FOREIGN; outcome == OPTIONS_UNKNOWN && foreign->name; foreign++)
      outcome = apply_foreign(foreign, all.items[i]);
    if (outcome == OPTIONS_REFUSED)
      return OPTIONS_REFUSED;
    if (outcome == OPTIONS_UNKNOWN && !unknown)
      unknown = all.items[i];
    if (!is_from_launcher(all.items[i]))
      string_list_add(&options.arguments, all.items[i]);
  }
  if (!check_removed_property("java.ext.dirs") || !check_removed_property("java.endorsed.dirs"))
    return OPTIONS_REFUSED;
  if (!unknown || ignore_unrecognized || options.ignore_unrecognized)
    return OPTIONS_APPLIED;
  refuse_unknown(unknown);
  return after(unknown, "-XX:") ? OPTIONS_REFUSED : OPTIONS_UNKNOWN;
}

void options_reset(void) {
  for (const Option *option = OPTIONS; option->name; option++)
    if (option->form == FORM_LIST)
      free(((StringList *)option->field)->items);
  free(options.arguments.items);
  options = DEFAULTS;
  for (LogTopic topic = 0; topic < LOG_TOPIC_COUNT; topic++)
    log_set_enabled(topic, false);
}

const char *options_property(const char *name) {
  for (size_t i = options.properties.count; i--;) {
    const char *rest = after(options.properties.items[i], name);
    if (rest && (*rest == '=' || !*rest))
      return rest + (*rest == '=');
  }
  return NULL;
}

char *options_expand_pid(const char *value) {
  const char *mark = strstr(value, "%p");
  if (!mark)
    return memory_format("%s", value);
  AUTO_FREE char *rest = options_expand_pid(mark + strlen("%p"));
  return memory_format("%.*s%d%s", (int)(mark - value), value, getpid(), rest);
}

void options_run_commands(const StringList *commands) {
  for (size_t i = 0; i < commands->count; i++) {
    AUTO_FREE char *command = options_expand_pid(commands->items[i]);
    fprintf(console_err(), "Executing /bin/sh -c \"%s\"\n", command);
    if (system(command) < 0) // NOLINT(cert-env33-c): the user asked for a shell.
      fprintf(console_err(), "Cannot run it: %m\n");
  }
}

void options_print_help(FILE *out) {
  static const char *const PLACEHOLDERS[] = {"", "<n>", "<percent>", "<size>", "<text>", "<text>"};
  for (const Option *option = OPTIONS; option->name; option++) {
    const char *flag = option->form == FORM_FLAG ? after(option->name, "-XX:") : NULL;
    AUTO_FREE char *usage =
        flag ? memory_format("-XX:+%s", flag) : memory_format("%s%s", option->name, PLACEHOLDERS[option->form]);
    fprintf(out, "  %-42s %s", usage, option->help);
    if (!matches_any("0 false NULL {0} DEFAULT_*", option->initial))
      fprintf(out, " (default: %s)", strcmp(option->initial, "true") == 0 ? "on" : option->initial);
    fputc('\n', out);
  }
}
