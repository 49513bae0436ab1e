// Receiver type profiles, busiest site first. docs/events.md lists the JSON keys.
#pragma once

#include "profiler/views/model.h"

#include <jansson.h>
#include <stdio.h>

// Adds "sites". `filter` names a class, by its binary or its simple name, or a package; nested classes and subpackages
// count as within. With NULL, it takes every site outside the JDK.
void types_view_add_json(const Model *model, const char *filter, json_t *root);

// `brief` prints a line for each of the few busiest sites that see several classes, and nothing if none is profiled.
void types_view_print(const json_t *root, FILE *out, bool brief);
