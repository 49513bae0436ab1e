// Register code as -XX:+PrintTranslation prints it.
#pragma once

#include "vm/code/code.h"

#include <stdio.h>

// One instruction a line.
void code_print(const Code *code, FILE *out);

// The operation and form as fusions.def writes them.
void instruction_print_name(const Instruction *instruction, FILE *out);
