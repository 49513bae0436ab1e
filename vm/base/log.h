// The lines that -Xlog and -verbose ask for, in HotSpot's form: `[0.012s][info][gc] text`.
#pragma once

#include "vm/base/types.h"

// Starts the clock of the lines. The uptime is the time since then.
void log_start_clock(void);
int64_t log_uptime_nanos(void);

// Applies what follows "-Xlog". If it is refused, says why on standard error and returns false.
MUST_CHECK bool log_configure(const char *specification);

typedef enum { LOG_GC, LOG_CLASS_LOAD, LOG_CLASS_UNLOAD, LOG_TOPIC_COUNT } LogTopic;

bool log_is_enabled(LogTopic topic);
void log_set_enabled(LogTopic topic, bool enabled);

// Writes one line if the topic is enabled. Control characters in it are shown as `?`.
__attribute__((format(printf, 2, 3))) void log_line(LogTopic topic, const char *format, ...);

// Replaces the control characters in a program's text by `?`, so that it cannot steer a terminal. Returns `text`.
char *log_make_printable(char *text);
