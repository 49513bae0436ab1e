// Reads back what `findings_record` wrote.
#pragma once

#include "profiler/leaks/findings.h"
#include "profiler/views/model.h"

// Fills zeroed `findings` from the recording's last search. They point into the model. Returns false if there is none.
bool recorded_findings_read(const Model *model, Findings *findings);
