// The subcommands that show a recording, of a program that they run or from a file.
#pragma once

#include "vm/cli/command.h"

extern const Command LEAKS_COMMAND, TYPES_COMMAND, REPORT_COMMAND;
