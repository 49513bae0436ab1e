// The subcommand that runs a program again and again under injected copy failures.
#pragma once

#include "vm/cli/command.h"

extern const Command STRESS_COMMAND;
