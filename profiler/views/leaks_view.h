// What a recording says of leaks, as JSON and as text. docs/leaks.md lists the keys.
#pragma once

#include "profiler/views/model.h"

#include <jansson.h>
#include <stdio.h>

// Adds "leaks", "holders", "class_loaders" and "leak_search" to `root`, from the recording's last search.
void leaks_view_add_json(const Model *model, json_t *root);

// Prints what `leaks_view_add_json` added. `brief` leaves out the holders that are not leaks.
void leaks_view_print(const json_t *root, FILE *out, bool brief);
