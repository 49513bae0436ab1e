// The overview of a run: collections, copy failures, pins, unloading, allocation sites and hot methods.
// docs/events.md lists the JSON keys.
#pragma once

#include "profiler/views/model.h"

#include <jansson.h>
#include <stdio.h>

void report_view_add_json(const Model *model, json_t *root);
void report_view_print(const json_t *root, FILE *out);
