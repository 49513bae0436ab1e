// The `name=value` arguments of -XX:StartFlightRecording and of jcmd's JFR commands.
#pragma once

#include "vm/base/types.h"

#include <limits.h>
#include <stdio.h>

enum { RECORDING_NAME_BYTES = 256 };

typedef enum { CHOICE_UNSET, CHOICE_NO, CHOICE_YES } Choice;

// Zero stands for an argument that was not given.
typedef struct {
  char name[RECORDING_NAME_BYTES];
  char filename[PATH_MAX]; // With %p and %t replaced by the process id and the time.
  int64_t duration_nanos;
  uint64_t max_size_bytes; // UINT64_MAX for no limit.
  Choice dump_on_exit, path_to_gc_roots;
  bool profile; // settings=profile
  Choice virtual_starts, virtual_ends;
} RecordingArguments;

// Parses arguments divided by `separator`; a value may stand in quotes. If one is refused, says why on `out`.
MUST_CHECK bool recording_arguments_parse(const char *text, char separator, RecordingArguments *arguments, FILE *out);

// Copies the word that `*text` begins with, without its quotes, and moves `*text` past it and the separators after
// it. Returns false if the word does not fit or a quote is not closed.
MUST_CHECK bool recording_arguments_next_word(const char **text, char separator, char word[PATH_MAX]);
