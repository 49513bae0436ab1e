// Turns text of doubtful encoding into valid UTF-8.
#pragma once

#include "jfr/memory.h"

enum { JFR_UTF8_MAX_BYTES = 4 };

// Decodes the character at `*at`, which is before `end`, and moves past it. It takes UTF-8 and Java's modified UTF-8,
// and gives U+FFFD for anything else, for half a surrogate pair, and for U+0000, which a C string cannot hold.
uint32_t jfr_utf8_next(const uint8_t **at, const uint8_t *end);

// Returns how many bytes it wrote. A surrogate is written as modified UTF-8 has it.
size_t jfr_utf8_put(uint32_t character, uint8_t bytes[JFR_UTF8_MAX_BYTES]);

// Appends the characters that `jfr_utf8_next` finds.
void jfr_utf8_append_valid(JfrBuffer *buffer, const uint8_t *bytes, size_t size_bytes);
