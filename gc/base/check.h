// Checks of our own invariants. CHECK always runs; ASSERT runs unless NDEBUG is defined. Both take a printf message.
#pragma once

#include <stddef.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// Hands the message to the fatal handler, or else prints it on standard error, and aborts.
void gc_fatal(const char *format, ...) __attribute__((noreturn, cold, format(printf, 1, 2)));

// Says on standard error that the system refused memory that the process cannot do without, and exits with status 1.
void gc_out_of_memory(size_t size_bytes) __attribute__((noreturn, cold));

// Lets the embedder report fatal errors its own way. If the handler returns, the process aborts.
void gc_set_fatal_handler(void (*handler)(const char *message));

#define CHECK_TEXT(line) #line
#define CHECK_PLACE(line) __FILE__ ":" CHECK_TEXT(line) ": "
#define CHECK(condition, ...) (LIKELY(condition) ? (void)0 : gc_fatal(CHECK_PLACE(__LINE__) __VA_ARGS__))

#ifdef NDEBUG
#define ASSERT(condition, ...) ((void)(0 && (CHECK(condition, __VA_ARGS__), 0)))
#else
#define ASSERT(condition, ...) CHECK(condition, __VA_ARGS__)
#endif

// Runs a statement whose accesses race by design, without ThreadSanitizer's reports. Say beside it why that is sound.
#ifdef __SANITIZE_THREAD__
void AnnotateIgnoreWritesBegin(const char *file, int line);
void AnnotateIgnoreWritesEnd(const char *file, int line);
#define RACING(...) \
  (AnnotateIgnoreWritesBegin(__FILE__, __LINE__), __VA_ARGS__, AnnotateIgnoreWritesEnd(__FILE__, __LINE__))
#else
#define RACING(...) (void)(__VA_ARGS__)
#endif
