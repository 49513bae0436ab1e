// What a file held before a run recorded over it, so that a launch that fails replaces nothing.
#pragma once

#include <stdbool.h>

enum { BACKUP_NO_FILE = -1, BACKUP_NOT_REGULAR = -2 };

// Returns the descriptor of a copy that has no name, or why there is none. Exits with a message if copying fails.
int backup_take(const char *path);

// Makes `path` a copy of the open file `from`. If that fails, `errno` says why.
bool backup_write(int from, const char *path);

// Makes `path` what it was.
void backup_restore(int backup, const char *path);
