// The commands `leaks`, `types` and `report`, once there is a recording or a heap dump to show.
#pragma once

#include "profiler/views/leak_report.h"

#include <jansson.h>
#include <stdbool.h>

typedef enum { VIEW_LEAKS, VIEW_TYPES, VIEW_REPORT } ViewKind;

typedef struct {
  ViewKind kind;
  char *const *paths; // NULL-terminated, oldest first. Only `leaks` takes more than one, or heap dumps.
  bool are_dumps;
  const char *json_path, *html_path, *folded_path; // NULL for none. Any, as "-", takes the place of the text.
  const char *filter; // For type profiles, a class or package. NULL shows all of the user's code.
  LeakOptions *leaks;
  bool follows_program; // The command has just made the recording, and the program's output comes before the text.
} ViewOptions;

// Where there are several, the last in this order stands for all.
typedef enum {
  VIEW_NEVER_STARTED, // Nothing is shown or said: the recorded VM never came to the program.
  VIEW_SHOWN,
  VIEW_UNDECIDED,   // Shown, and the search for leaks was made, but its verdict is neither a leak nor clean.
  VIEW_CANNOT_TELL, // Shown, but the recording has no search to go by.
  VIEW_FAILED,      // The reason is on standard error.
  VIEW_FOUND_LEAK,  // Shown, and it names at least one leak.
} ViewResult;

// Prints the view on standard output and writes the files asked for.
ViewResult view_show(const ViewOptions *options);

// The steps of that. The first leaves `root` NULL if there is nothing to show. The last says why if it fails.
typedef bool ViewWriter(const json_t *root, FILE *out);
typedef void ViewPrinter(const json_t *root, const ViewOptions *options);
ViewResult view_read(const ViewOptions *options, json_t **root);
ViewResult view_verdict(const json_t *root);
void view_print(const json_t *root, const ViewOptions *options);
bool view_deliver(const json_t *root, const ViewOptions *options, ViewWriter *write_page, ViewPrinter *print);

// Whether `path`, which may be NULL, is "-".
bool view_is_standard_output(const char *path);

// Writes `root` to `path`, unless that is NULL, and flushes the standard output. If either fails, says why on standard
// error and returns false.
bool view_write_json(const json_t *root, const char *path);
