// Reads and writes UTF-8 and Java's modified UTF-8.
#pragma once

#include "gc/base/buffer.h"

enum { UTF8_MAX_BYTES = 4, UTF8_MALFORMED = 0x110000 };

// Decodes the one sequence at `*at`, which is before `end`, and moves past it. It may be overlong, or a surrogate.
uint32_t utf8_decode(const uint8_t **at, const uint8_t *end);

// Decodes the character at `*at`, which is before `end`, and moves past it. It takes UTF-8 and Java's modified UTF-8,
// and gives U+FFFD for anything else, for half a surrogate pair, and for U+0000, which a C string cannot hold.
uint32_t utf8_next(const uint8_t **at, const uint8_t *end);

// Returns how many bytes it wrote. A surrogate is written as modified UTF-8 has it.
size_t utf8_put(uint32_t character, uint8_t bytes[UTF8_MAX_BYTES]);

// Appends the characters that `utf8_next` finds.
void utf8_append_valid(Buffer *buffer, const uint8_t *bytes, size_t size_bytes);
