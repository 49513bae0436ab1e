// Making the system supply memory that will soon be written. The first touch of a page can take longer than filling it.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The range is writable, and may be in use meanwhile: what it holds does not change.
void gc_populate(uint8_t *start, size_t size_bytes);

// Leaves that to an idle helper, if there is one, so that neither the program nor a pause waits for it.
void gc_populate_soon(uint8_t *start, size_t size_bytes);

// Forgets what the helpers have yet to do.
void gc_populate_cancel(void);

// The same in the child of a `fork`, which may have come while a helper was choosing its next pages.
void gc_populate_forget(void);
