// The view of a command that has started several JVMs.
#pragma once

#include "profiler/views/view.h"

// As `view_show`, where each path is the recording of another process. Each that has something to say gets a section,
// and the result is the worst of theirs. `is_complete` is false if some JVM is missing, and the verdict then cannot be
// clean.
ViewResult sections_show(const ViewOptions *options, bool is_complete);
