// The commands `leaks`, `types` and `report`, once there is a recording to show.
#pragma once

#include <stdbool.h>

typedef enum { VIEW_LEAKS, VIEW_TYPES, VIEW_REPORT } ViewKind;

typedef struct {
  ViewKind kind;
  const char *recording_path;
  const char *json_path, *html_path; // NULL for none. JSON to "-" takes the place of the text.
  const char *filter;                // For type profiles, a class or package. NULL shows all of the user's code.
} ViewOptions;

typedef enum {
  VIEW_SHOWN,
  VIEW_FOUND_LEAK, // Shown, and it names at least one leak.
  VIEW_FAILED,     // The reason is on standard error.
} ViewResult;

// Prints the view on standard output and writes the files asked for.
ViewResult view_show(const ViewOptions *options);
