// Names and amounts as people read them. Results are returned by value, so they can stand in an argument list:
//
//   printf("%s in %s\n", text_bytes(size).chars, text_safe(text_method(method).chars).chars);
//
// Every function takes NULL. Text too long for a Text is cut between characters and ends in "...".
#pragma once

#include "profiler/events.h"

typedef struct {
  char chars[1024];
} Text;

__attribute__((format(printf, 1, 2))) Text text_format(const char *format, ...);

// Makes a name from a program or a file fit for a terminal: control and direction characters become \uXXXX.
Text text_safe(const char *untrusted);

Text text_class_name(const char *internal_name); // java.util.Map$Entry, byte[]
Text text_class(const RecordedClass *type);
Text text_method(const RecordedMethod *method);      // Outer$Inner.run
Text text_location(const RecordedStackFrame *frame); // Outer.java:12

Text text_bytes(uint64_t size_bytes);                // 512 B, 1.5 MB
Text text_duration(int64_t nanos);                   // 0.42 ms, 3.10 s
Text text_count(uint64_t count);                     // 1,234,567
Text text_counted(uint64_t count, const char *noun); // 1 site, 2 sites

// A value by its bits and its descriptor, one of ZBCSIJFD, much as Java prints it: true, -1, 'x', 0.5.
Text text_primitive(char descriptor, uint64_t bits);

// Mixes a string into a hash.
uint64_t text_hash(uint64_t hash, const char *string);

// Whether the class is the JDK's rather than the user's.
bool text_is_library_class(const RecordedClass *type);

// Whether the packages of two classes, whose names have these lengths, begin with the same two parts or are both none.
bool text_is_same_project(const char *name, size_t length, const char *other, size_t other_length);

// The frame to blame: the innermost in the user's code, else in a dependency, else in the JDK. NULL if there are no
// frames.
const RecordedStackFrame *text_site_frame(const RecordedStackTrace *trace);

// A hash of that frame's line. It goes by names, since the same line may come from many class loaders.
uint64_t text_site_hash(const RecordedStackTrace *trace);
