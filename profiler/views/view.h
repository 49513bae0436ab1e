// The commands `leaks`, `types` and `report`, once there is a recording to show.
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef enum { VIEW_LEAKS, VIEW_TYPES, VIEW_REPORT } ViewKind;

typedef struct {
  ViewKind kind;
  const char *recording_path;
  const char *json_path, *html_path; // NULL for none. Either, as "-", takes the place of the text.
  const char *filter;                // For type profiles, a class or package. NULL shows all of the user's code.
  bool follows_program; // The command has just made the recording, and the program's output comes before the text.
} ViewOptions;

typedef enum {
  VIEW_SHOWN,
  VIEW_FOUND_LEAK,    // Shown, and it names at least one leak.
  VIEW_CANNOT_TELL,   // Shown, but the recording cannot tell whether there is a leak.
  VIEW_NEVER_STARTED, // Nothing is shown or said: the recorded VM never came to the program.
  VIEW_FAILED,        // The reason is on standard error.
} ViewResult;

// Prints the view on standard output and writes the files asked for.
ViewResult view_show(const ViewOptions *options);

// Whether `path`, which may be NULL, is "-".
bool view_is_standard_output(const char *path);

// Writes `root` to `path`, unless that is NULL, and flushes the standard output. If either fails, says why on standard
// error and returns false.
bool view_write_json(const json_t *root, const char *path);
