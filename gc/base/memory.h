// C memory. Running out of it is fatal, so callers need not check.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

// Zeroed room for `count` elements.
__attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t element_bytes);
__attribute__((returns_nonnull)) void *memory_resize(void *memory, size_t count, size_t element_bytes);

// Formats a string for the caller to free.
__attribute__((format(printf, 1, 2), returns_nonnull)) char *memory_format(const char *format, ...);
__attribute__((format(printf, 1, 0), returns_nonnull)) char *memory_format_list(const char *format, va_list arguments);

// A stream that writes to memory. After `fclose`, `*text` is what was written, for the caller to free.
__attribute__((returns_nonnull)) FILE *memory_stream(char **text, size_t *size_bytes);

static inline void memory_free_variable(void *variable) { free(*(void **)variable); }

// Frees a pointer variable on every way out of its block: `AUTO_FREE char *name = string_to_utf8(ref);`
#define AUTO_FREE __attribute__((cleanup(memory_free_variable)))
