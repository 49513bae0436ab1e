// Describes a schema in the way that readers of a recording expect.
#pragma once

#include "gc/base/buffer.h"
#include "jfr/schema.h"

// Appends the metadata record. `utc_offset_seconds` is the local time zone's, which tools show times in.
void jfr_metadata_encode(const JfrSchema *schema, long utc_offset_seconds, Buffer *out);
