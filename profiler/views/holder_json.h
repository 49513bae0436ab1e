// One holder as a JSON object that has, besides its figures, its own paragraph of the text report.
#pragma once

#include "profiler/views/leak_report.h"

#include <jansson.h>

// Only one that is `accused` has its suspects marked.
json_t *holder_json(const Holder *holder, Basis basis, bool accused, bool show_keys);

// `Class.method (File.java:line)`.
json_t *holder_json_frame(const RecordedStackFrame *frame);
