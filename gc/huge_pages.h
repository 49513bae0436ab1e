// The part of the heap that takes its memory a huge page at a time.
#pragma once

#include <stddef.h>
#include <stdint.h>

// `start` is aligned to a huge page.
void gc_huge_pages_start(uint8_t *start, size_t size_bytes);

// Gets the memory for those huge pages under the range that have none. It may be in use meanwhile.
void gc_huge_pages_supply(const uint8_t *start, size_t size_bytes);

// The range has gone back to the system.
void gc_huge_pages_released(const uint8_t *start, size_t size_bytes);
