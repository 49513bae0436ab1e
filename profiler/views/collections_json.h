// The collections of a recording as JSON: "gc", which sums them up, and "collections", which lists them.
#pragma once

#include "profiler/views/model.h"

void collections_json_add(const Model *model, json_t *root);

// Adds the figures of one collection's failures, or of all, which are null unless they are `known`.
void collections_json_add_failed(const RecordedCopyFailed *failed, bool known, json_t *object);
