// A leak report as JSON and as text. docs/leaks.md lists the keys.
#pragma once

#include "profiler/views/leak_report.h"

#include <jansson.h>
#include <stdio.h>

// Adds "verdict", "leaks", "holders", "class_loaders", "leak_search" and what the options ask for to `root`.
void leaks_view_add_json(const LeakReport *report, LeakOptions *options, json_t *root);

// Prints what `leaks_view_add_json` added. `brief` leaves out the holders that are explained.
void leaks_view_print(const json_t *root, FILE *out, bool brief);
