// The slips that people make in a subcommand's line, caught before they cost a run or a file, or explained afterwards.
#pragma once

#include "vm/cli/command.h"

// Exits with a message if a file that the line asks for cannot be written, or would take the place of an input or of
// another output. Leaves the files as it found them. Returns whether one of them is the standard output.
bool mistakes_check_outputs(const CommandLine *line);

// Says on standard error that the program did not start, and what to type instead if the line gives that away.
void mistakes_explain_no_start(const CommandLine *line);
