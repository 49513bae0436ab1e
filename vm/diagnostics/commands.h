// The diagnostic commands that jcmd can ask for.
#pragma once

#include "vm/base/types.h"

#include <stdio.h>

// Runs a line such as "JFR.dump filename=a.jfr", printing the result or the reason for failing on `out`. Returns
// whether it worked. May collect; never throws.
bool commands_run(Thread *t, const char *line, FILE *out);
