// Writes a recording that is complete at all times: it holds every event up to the last flush, and needs no closing
// for the JDK's tools to read it. Not thread-safe.
//
// Functions that return false or NULL have set errno. After a failure to add or flush, the file is as the last flush
// left it, and the writer can only be closed.
#pragma once

#include "jfr/schema.h"

typedef struct JfrWriter JfrWriter;

// A NULL path makes a file with no name. The oldest chunks are dropped to stay within `max_size_bytes`, unless that
// is 0. A limit below 128 KB counts as that.
JfrWriter *jfr_writer_open(const char *path, const JfrSchema *schema, uint64_t max_size_bytes);

// Copies what it needs of `event`. It flushes when much is waiting, and begins a new chunk when this one is full.
bool jfr_writer_add(JfrWriter *writer, const JfrType *type, const void *event);

// A signal handler may call it.
bool jfr_writer_flush(JfrWriter *writer);

// Copies the file as the last flush left it.
bool jfr_writer_copy(const JfrWriter *writer, const char *path);

// How many chunks it has begun.
uint64_t jfr_writer_chunk_count(const JfrWriter *writer);

// Does not flush.
void jfr_writer_close(JfrWriter *writer);

// The clock of timestamps: CLOCK_MONOTONIC.
int64_t jfr_now_nanos(void);
